import json

import pytest

from mark1_fpga.flow import synthesis, tools
from mark1_fpga.flow.route import Routed, area_from, resources_used
from mark1_hdl import to_verilog, top_ports


@pytest.fixture
def area_of(monkeypatch):
    """A core's area on a part. Packing settles it, so the core is neither placed nor routed."""

    def pack(target, folder, *_):
        files = ["--json", "netlist.json", "--report", "report.json"]
        log = tools.call(target.tools.router, [*target.device, *files, "--pack-only"], folder)
        used = resources_used(target, json.loads((folder / "report.json").read_text()))
        return Routed(None, area_from(target, used, log), None)

    def measure(core, part):
        return synthesis.measure(to_verilog(core), "mark1", top_ports(core), part, [1])[0].area

    monkeypatch.setattr(synthesis, "route", pack)
    return measure
