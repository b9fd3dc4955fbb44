"""The Verilog made from a user's VHDL behaves as the VHDL does."""

import subprocess
from pathlib import Path

import pytest

import mark1
from mark1_golden import MissingToolError
from mark1_sim.own import vhdl

LIBRARIES = "library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;\n"
OPERATIONS = {
    "A / B": lambda a, b: int(a / b),
    "A rem B": lambda a, b: a - int(a / b) * b,
    "A mod B": lambda a, b: a % b,
    "shift_right(A, 2)": lambda a, b: a >> 2,
    "abs A": lambda a, b: abs(a),
    "maximum(A, B)": max,
    "minimum(A, B)": min,
    "resize(A * B, 8)": lambda a, b: a * b,
    "resize(wide + A, 8)": lambda a, b: a - 5,
    "chosen": lambda a, b: {0: 1, 1: 2}.get(a, b),
    "cleared": lambda a, b: {0: b, 1: 2}.get(a, 0),
}
DESIGN = f"""{LIBRARIES}
entity Sums is
    port (A, B : in signed(7 downto 0); Y : out signed({8 * len(OPERATIONS) - 1} downto 0));
end;
architecture rtl of Sums is
    constant wide : signed(39 downto 0) := to_signed(-5, 40);
    signal chosen, cleared : signed(7 downto 0) := x"55";
begin
    with A select chosen <= x"01" when x"00", x"02" when x"01", B when others;
    with A select cleared <= B when x"00", x"02" when x"01", x"00" when others;
    Y <= {" & ".join(f"({operation})" for operation in OPERATIONS)};
end;
"""
BENCH = """module bench;
    integer a, b;
    Sums sums (.A(a[7:0]), .B(b[7:0]));
    initial for (a = -9; a < 10; a = a + 1) for (b = -3; b < 4; b = b + 2)
        #1 $display("%h", sums.Y);
endmodule
"""


def test_arithmetic_and_the_last_choice_of_a_case(tmp_path):
    vhdl.require_ghdl(Path("sums.vhd"))
    sources = {"sums.vhd": DESIGN, "bench.vhd": "entity bench is end;"}
    (tmp_path / "all.v").write_text(vhdl.to_verilog(sources, [], tmp_path) + BENCH)
    subprocess.run(["iverilog", "all.v"], cwd=tmp_path, check=True)
    lines = subprocess.check_output(["vvp", "a.out"], cwd=tmp_path, text=True).split()
    pairs = [(a, b) for a in range(-9, 10) for b in range(-3, 4, 2)]
    assert lines == [bytes(f(*pair) % 256 for f in OPERATIONS.values()).hex() for pair in pairs]


def test_only_declared_names_are_renamed_beside_a_long_table():
    table = f"constant rom : bytes := ({'1, ' * 100_000}1);"
    code = f"signal input, x, output : bit; {table} begin x := input; end"
    renamed = code.replace("input", "input_vhdl").replace("output", "output_vhdl")
    assert vhdl._without_keywords(code, code) == renamed


def test_a_mistake_is_named_by_file_and_line(module):
    with pytest.raises(mark1.InputError, match=r'learner.vhd:22:\d+: no declaration for "total"'):
        mark1.verify("watermelon", rtl=module("learner.vhd", "when sum", "when total"))


def test_one_of_two_entities_is_chosen(module, tmp_path):
    (tmp_path / "sums.vhd").write_text(DESIGN)
    files = [module("learner.vhd"), tmp_path / "sums.vhd"]
    with pytest.raises(mark1.InputError, match="from learner, sums with --top"):
        mark1.verify("watermelon", rtl=files)
    with pytest.raises(mark1.InputError, match="ports of module Sums"):
        mark1.verify("watermelon", rtl=files, top="Sums")


def test_without_ghdl_it_is_named_as_vhdl(module, monkeypatch):
    which = vhdl.shutil.which
    monkeypatch.setattr(vhdl.shutil, "which", lambda name: name != "ghdl" and which(name))
    with pytest.raises(MissingToolError, match=r"learner\.vhd is VHDL"):
        mark1.verify("watermelon", rtl=module("learner.vhd"))
