"""On the ECP5, a core's multipliers obey that core, whatever else is in their DSP block.

The check reads the configuration that goes into the bitstream, since a routed netlist can name an
enable that the configuration lacks.
"""

import json
import re

import pytest

from machines import machine
from mark1_fpga.flow.targets import TARGETS
from mark1_fpga.flow.tools import call, yosys
from mark1_golden import Format
from mark1_hdl import to_verilog, top_ports
from proving import planted

CORE = machine(2, family="ecp5", input_format=Format(2), weight_format=Format(3), counter_bits=2)
ONE_BLOCK = {
    "foreign": "X22/Y13/MULT18_0",
    "first": "X23/Y13/MULT18_1",
    "second": "X26/Y13/MULT18_4",
}
TOP = """
module top (input clk, other_clk, serial, output [{sum_top}:0] first_sums, second_sums);
    reg [63:0] inputs;
    always @(posedge clk) inputs <= {{inputs, serial}};
    mark1 first (.clk(clk), {first}, .result_sums(first_sums));
    mark1 second (.clk(clk), {second}, .result_sums(second_sums));
    // It has a clock, enables and a reset of its own, on the very pins that the cores ask for.
    (* keep *) MULT18X18D #(.REG_INPUTA_CLK("CLK0"), .REG_INPUTB_CLK("CLK0")) foreign (
        .A0(inputs[0]), .B0(inputs[1]),
        .CLK0(other_clk), .CE0(inputs[2]), .CE3(inputs[3]), .RST0(inputs[4])
    );
endmodule
"""


def synthesised(folder, verilog):
    used, connections = 5, {"first": [], "second": []}
    for core in connections.values():
        for port in (port for port in top_ports(CORE)[1:] if port.direction == "in"):
            core.append(f".{port.name}(inputs[{used} +: {port.width}])")
            used += port.width
    ports = {name: ", ".join(core) for name, core in connections.items()}
    (folder / "top.v").write_text(
        verilog + TOP.format(sum_top=CORE.result_format.bits - 1, **ports)
    )
    yosys(["read_verilog top.v", "synth_ecp5 -top top -json top.json"], folder)
    return json.loads((folder / "top.json").read_text())


def multipliers(netlist):
    cells = netlist["modules"]["top"]["cells"]
    return {name: cell for name, cell in cells.items() if cell["type"] == "MULT18X18D"}


def after_nextpnr(folder, *options):
    """The cores' multipliers, each with the name of the net on every pin."""
    part, files = TARGETS["ecp5-25k"], ["--json", "top.json", "--write", "out.json"]
    call(part.tools.router, [*part.device, *files, *options], folder)
    netlist = json.loads((folder / "out.json").read_text())
    nets = {tuple(n["bits"]): name for name, n in netlist["modules"]["top"]["netnames"].items()}
    return {
        name: cell | {"nets": {pin: nets.get(tuple(n)) for pin, n in cell["connections"].items()}}
        for name, cell in multipliers(netlist).items()
        if name != "foreign"
    }


def controls(cell, settings):
    """The net on each register's clock, enable and reset. A setting that is absent means pin 0."""
    return {
        (register, kind): cell["nets"][settings.get(f"REG_{register}_{kind}", f"{kind}0")]
        for register in ("INPUTA", "INPUTB", "PIPELINE", "OUTPUT")
        if settings.get(f"REG_{register}_CLK", "NONE") != "NONE"
        for kind in ("CLK", "CE", "RST")
    }


def configured(config, cell):
    x, y, site = re.fullmatch(r"X(\d+)/Y(\d+)/(\w+)", cell["attributes"]["NEXTPNR_BEL"]).groups()
    (group,) = (g for g in config.split(".tile_group") if f"R{y}C{x}:" in g and f" {site}." in g)
    return dict(re.findall(rf"enum: {site}\.(\w+) (\w+)", group))


def asked_and_configured(folder, verilog, sites, seed):
    netlist, sites = synthesised(folder, verilog), dict(sites)
    for name, cell in multipliers(netlist).items():
        if site := sites.pop(name.split(".")[0], None):
            cell["attributes"]["BEL"] = site
    (folder / "top.json").write_text(json.dumps(netlist))
    packed = after_nextpnr(folder, "--pack-only")
    routed = after_nextpnr(folder, "--seed", str(seed), "--textcfg", "config")
    config = (folder / "config").read_text()
    assert len(packed) == 4
    return (
        {name: controls(cell, cell["parameters"]) for name, cell in packed.items()},
        {name: controls(cell, configured(config, cell)) for name, cell in routed.items()},
    )


@pytest.mark.parametrize(
    ("sites", "seed"),
    [
        pytest.param(ONE_BLOCK, 1, id="in one block"),
        *(pytest.param({}, n, id=f"seed {n}", marks=pytest.mark.signoff) for n in range(1, 9)),
    ],
)
def test_each_register_has_its_own_cores_clock_enable_and_reset(tmp_path, sites, seed):
    asked, got = asked_and_configured(tmp_path, to_verilog(CORE), sites, seed)
    assert len({nets["INPUTA", "CE"] for nets in asked.values()} - {None}) == 2
    assert got == asked


UNSAFE_FORMS = {
    "only the clocks are stated": '.REG_INPUTA_CLK("CLK0"), .REG_INPUTB_CLK("CLK0")',
    "the product's register": '.REG_OUTPUT_CLK("CLK0"), .REG_OUTPUT_CE("CE0")',
}


@pytest.mark.signoff
@pytest.mark.parametrize("parameters", UNSAFE_FORMS.values(), ids=UNSAFE_FORMS)
def test_an_unsafe_form_of_the_cell_is_found(tmp_path, parameters):
    edit = planted(r"#\([^;]*?\) dsp \((\s*\S+) \.CE3", rf"#({parameters}) dsp (\1 .CE0")
    asked, got = asked_and_configured(tmp_path, edit(to_verilog(CORE)), ONE_BLOCK, 1)
    assert got != asked
