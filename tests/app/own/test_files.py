"""A design of several files, some of which it includes or reads, and what it prints."""

from pathlib import Path

import pytest

import mark1
from mark1 import InputError
from mark1_sim.own.data_files import copy_data_files, nested_scratch_folder
from signoff_cases import first_is_quick

ROM = """`include "../common/half.v"
module rom (input clk, rst, sample_valid, input [`INPUTS-1:0] sample_data,
            output reg result_valid, result_class);
    reg signed [7:0] k [0:2];
    integer log, n;
    initial begin
        $readmemh("k.hex", k);
        log = $fopen("k.hex", "w");
        $display("loaded %0d %0d %0d\\033", k[0], k[1], k[2]);
        for (n = 1; n < 1000; n = n + 1) $display("line %0d", n);
    end
    wire signed [7:0] first, second;
    half a (sample_data[0], k[0], first), b (sample_data[1], k[1], second);
    always @(posedge clk) begin
        result_valid <= sample_valid && !rst;
        if (first + second + k[2] > 0) result_class <= 1; else result_class <= 0;
    end
endmodule
"""
HALF = "module half (input x, input [7:0] w, output [7:0] y); assign y = x ? w : 0; endmodule"


def write(files, root=Path()):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


@pytest.fixture
def project(cli):
    write({"src/rom.v": ROM, "src/widths.v": "`define INPUTS 2", "common/half.v": HALF})


@pytest.mark.parametrize("sim", first_is_quick(["icarus", "verilator"]))
def test_a_shells_list_of_files_with_weights_beside_them(project, cli_json, sim):
    write({"src/sim/k.hex": "02 01 fe", "src/rom.v": ROM.replace("k.hex", "sim/k.hex")})
    files = "common/half.v src/rom.v src/widths.v"
    printed = cli_json(f"verify --rtl {files} and --frozen --sim {sim}")["printed"]
    assert printed == ["loaded 2 1 -2\033", *(f"line {n}" for n in range(1, 1000))]
    assert Path("src/sim/k.hex").read_text() == "02 01 fe"


def test_the_working_folder_comes_first_and_the_simulator_is_heard(project, cli):
    write({"src/k.hex": "02 01 fe", "k.hex": "01 01 00 00"})
    shown = cli("verify and --frozen --rtl src/*.v", 1).stdout
    assert "src/rom.v:7: $readmemh(k.hex): Too many words" in shown
    assert "loaded 1 1 0\\x1b\n" in shown
    assert "and 981 more lines" in shown


@pytest.mark.parametrize("sim", first_is_quick(["icarus", "verilator"]))
def test_a_file_that_is_nowhere_is_named(project, cli, sim):
    said = cli(f"verify and --frozen --rtl src/*.v --sim {sim}", 2).stderr
    assert "reads k.hex, and there is no such file" in said


def test_a_pattern_that_matches_only_folders_checks_no_other_core(project):
    with pytest.raises(InputError, match="no such file"):
        mark1.verify("and", rtl="sr*")


def test_a_folder_or_a_stray_argument_gets_advice(project, cli):
    assert "give --rtl src/*.v" in cli("verify and --rtl src", 2).stderr
    assert "follows --rtl" in cli("verify and src/rom.v", 2).stderr


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ('parameter F = "./w0.mem"; initial $readmemb(F, w);', "w0.mem"),
        ('$readmemh($sformatf("w%0d.mem", n), w);', "w0.mem"),
        ('`define DATA "../data"\n$fopen({`DATA, "/layer/w.txt"}, "r");', "../data/layer/w.txt"),
        ('use std.textio.all; file f : text is "w[1].txt";', "w[1].txt"),
    ],
)
def test_a_name_is_found_however_it_is_made(tmp_path, source, wanted):
    files = ["w0.mem", "../data/layer/w.txt", "w[1].txt", "notes.md"]
    write({name: name for name in files}, tmp_path / "lab")
    with nested_scratch_folder() as folder:
        copy_data_files(source, [tmp_path / "lab"], folder)
        copies = [path for path in folder.parent.rglob("*") if path.is_file()]
        assert [path.read_text() for path in copies] == [(folder / wanted).read_text()] == [wanted]
