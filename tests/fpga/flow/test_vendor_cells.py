"""With --target, stock yosys leaves the multipliers' operand registers inside the DSPs."""

import json

import pytest

from machines import machine
from mark1_fpga.flow.fit import fitted
from mark1_fpga.flow.route import route
from mark1_fpga.flow.targets import TARGETS
from mark1_fpga.flow.tools import yosys
from mark1_hdl import to_verilog

REGISTERED = {
    "ecp5-25k": ("MULT18X18D", dict.fromkeys(["REG_INPUTA_CLK", "REG_INPUTB_CLK"], "CLK0")),
    "ice40-up5k": ("SB_MAC16", {"A_REG": "1", "B_REG": "1"}),
}


@pytest.mark.parametrize("part", REGISTERED)
def test_each_dsp_holds_its_registers(part, tmp_path):
    target, (kind, settings) = TARGETS[part], REGISTERED[part]
    (tmp_path / "core.v").write_text(to_verilog(fitted(machine(2), target)))
    yosys(["read_verilog core.v", f"{target.tools.synthesis} -top mark1 -json core.json"], tmp_path)
    cells = json.loads((tmp_path / "core.json").read_text())["modules"]["mark1"]["cells"].values()
    dsps = [cell["parameters"] for cell in cells if cell["type"] == kind]
    assert [{name: dsp[name] for name in settings} for dsp in dsps] == [settings] * 2


def test_a_core_without_a_target_names_no_vendor_cell():
    assert "SYNTHESIS" not in to_verilog(machine(2))


RAM_BETWEEN_REGISTERS = """
module top (input clk, serial, output reg out);
    reg [2:0] in;
    wire word;
    always @(posedge clk) {in, out} <= {in[1:0], serial, word};
    DP16KD #(.REGMODE_B("OUTREG")) ram (
        .CLKA(clk), .CLKB(clk), .DIA0(in[0]), .WEA(in[1]), .ADB13(in[2]), .DOB0(word)
    );
endmodule
"""


def test_no_clock_is_reported_above_the_block_rams_own(tmp_path):
    (tmp_path / "top.v").write_text(RAM_BETWEEN_REGISTERS)
    yosys(["read_verilog top.v", "synth_ecp5 -top top -json netlist.json"], tmp_path)
    routed = route(TARGETS["ecp5-25k"], tmp_path, 1, [])
    (clock,) = json.loads((tmp_path / "report.json").read_text())["fmax"].values()
    assert clock["achieved"] > round(routed.fmax_mhz) == 212
