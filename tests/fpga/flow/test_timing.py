"""The clock that is reported counts the multiplier."""

import json

import pytest

import mark1
from mark1_fpga.flow import route
from mark1_fpga.flow.timing import critical_path
from mark1_hdl.families.ice40.dsp_timing import PARTIAL_REGISTERS, dsp_timing

OTHER_REGISTERS = ("A_REG", "B_REG", "C_REG", "D_REG", "PIPELINE_16x16_MULT_REG2")


def dsp(shown="11", *registers):
    """Set up as yosys does, with the product going to the adder."""
    parameters = {name: str(int(name in registers)) for name in PARTIAL_REGISTERS + OTHER_REGISTERS}
    for half in "TOP", "BOT":
        parameters |= {f"{half}OUTPUT_SELECT": shown, f"{half}ADDSUB_LOWERINPUT": "10"}
    return dsp_timing(parameters)


def chain(*dsps, before=0, after=0):
    """Nanoseconds from a flip-flop through the DSPs to another, with wires only at the ends."""
    names = [f"dsp{n}" for n in range(len(dsps))]
    sources = ["first/O", *(f"{name}/O_20" for name in names)]
    sinks = [*(f"{name}/B_3" for name in names), "last/I0"]
    wires = [before * 1000, *[0] * (len(dsps) - 1), after * 1000]
    sdf = "".join(
        f"(INTERCONNECT {source} {sink} (0:0:{wire}))\n"
        for source, sink, wire in zip(sources, sinks, wires, strict=True)
    )
    sdf += "(INSTANCE first)\n(IOPATH CLK O (0:0:0))\n"
    sdf += "(INSTANCE last)\n(SETUPHOLD (posedge I0) (posedge CLK) (0:0:0) (0:0:0))\n"
    path = critical_path(sdf, dict(zip(names, dsps, strict=True)))
    return path.start, path.end, round(1000 / path.mhz, 2)


@pytest.mark.parametrize(
    ("dsps", "wires", "expected"),
    [
        ([dsp()], {"before": 1, "after": 2}, ("first", "last", 12.05)),
        ([dsp("00")], {}, ("first", "last", 12.4)),
        ([dsp(), dsp()], {}, ("first", "last", 18.1)),
        ([dsp(), dsp("01")], {}, ("first", "dsp1", 15.55)),
        ([dsp("01")], {"before": 1}, ("first", "dsp0", 7.5)),
        ([dsp("01")], {"after": 10}, ("dsp0", "last", 12.12)),
        ([dsp("11", "A_REG", "B_REG")], {"before": 5}, ("dsp0", "last", 9.52)),
        ([dsp("11", "A_REG")], {"before": 5}, ("first", "last", 14.05)),
        ([dsp("11", *PARTIAL_REGISTERS)], {"after": 10}, ("dsp0", "last", 15.21)),
        ([dsp("11", *PARTIAL_REGISTERS)], {"before": 10}, ("first", "dsp0", 16.5)),
    ],
)
def test_a_path_through_dsps_ends_only_at_a_register_that_is_in_use(dsps, wires, expected):
    assert chain(*dsps, **wires) == expected


@pytest.fixture
def routed_files(monkeypatch):
    """The texts that the router leaves, by name."""
    files, attempt = {}, route.attempt

    def keep_files(tool, arguments, folder):
        finished = attempt(tool, arguments, folder)
        files.update({path.name: path.read_text() for path in folder.iterdir()})
        return finished

    monkeypatch.setattr(route, "attempt", keep_files)
    return files


@pytest.mark.signoff
def test_the_up5k_counts_the_multiplier_and_all_else_as_nextpnr_does(routed_files):
    result = mark1.synth("watermelon", target="ice40-up5k", pipeline=0)
    report = json.loads(routed_files["report.json"])
    theirs = max(sum(step["delay"] for step in p["path"]) for p in report["critical_paths"])
    assert 1000 / critical_path(routed_files["delays.sdf"], {}).mhz == pytest.approx(theirs)
    path = result.critical_path
    assert path.logic_ns + path.routing_ns > theirs + 8.5
    assert result.fmax_mhz == round(path.mhz, 2)
    assert 14 < result.fmax_mhz < 20


def test_nextpnr_itself_counts_the_multiplier_of_the_ecp5(routed_files):
    result = mark1.synth("watermelon", pipeline=0)
    paths = json.loads(routed_files["report.json"])["critical_paths"]
    (steps,) = (p["path"] for p in paths if "<async>" not in (p["from"], p["to"]))
    assert any(s["type"] == "logic" and s["to"]["port"][0] == "P" and s["delay"] > 3 for s in steps)
    assert result.fmax_mhz == pytest.approx(1000 / sum(s["delay"] for s in steps), rel=0.01)
