import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import mark1
from mark1_golden.machine import BUSES
from mark1_sim.simulators import verilator
from signoff_cases import cases, in_signoff


def test_a_core_without_data(cli_json):
    result = cli_json("generate --inputs 5 --classes 3 --unsigned --name five --out a/b")
    assert result["input_format"] == {"bits": 8, "frac": 0, "signed": False}
    assert result["weight_format"]["bits"] == 16
    assert "module five" in Path("a/b/five.v").read_text()


def test_data_only_sizes_a_learning_core(cli):
    cli("generate watermelon --out sized")
    cli("generate --inputs 2 --unsigned --input-bits 7 --out blank")
    sized, blank = (Path(folder, "mark1.v").read_text() for folder in ("sized", "blank"))
    assert re.sub("// made by .*", "", sized) == re.sub("// made by .*", "", blank)


@pytest.mark.parametrize("kind", ["", "--frozen"])
def test_a_core_starts_from_a_model(cli, cli_json, kind):
    cli("train watermelon --out model.json")
    cli(f"generate --model model.json {kind} --out core")
    result = cli_json(f"verify watermelon --init 15,-148,-8 {kind} --rtl core/mark1.v")
    assert (result["match"], result["updates"]) == (True, 0)


def test_a_scaled_core_comes_with_its_scaling(cli, cli_json):
    cli("generate iris --out core")
    recipe = json.loads(Path("core/mark1.scaling.json").read_text())
    assert recipe["offset"] == cli_json("train iris --epochs 1")["scaling"]["offset"]


def run(*command, folder="core"):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def bench_output():
    run("iverilog", "-g2005", "-o", "tb", "mark1_tb.v", "mark1.v")
    return run("vvp", "-n", "tb")


KINDS = ["iris --lanes 3", "watermelon --frozen", "watermelon --rule maxover --raw-inputs"]
QUICK = {bus: KINDS[1] if bus == "uart" else KINDS[0] for bus in BUSES}
"""A serial line takes long over every sample."""


@pytest.mark.parametrize(
    ("kind", "bus"),
    [
        (kind, bus) if kind == QUICK[bus] else in_signoff(kind, bus)
        for kind in KINDS
        for bus in BUSES
    ],
)
def test_the_folders_own_bench_passes_and_can_fail(cli, kind, bus):
    cli(f"generate {kind} --bus {bus} --out core")
    assert bench_output().startswith("PASS")
    core = Path("core/mark1.v")
    core.write_text(re.sub(r"(_x2 = .*) \+ ", r"\1 - ", core.read_text()))
    with pytest.raises(subprocess.CalledProcessError) as failed:
        bench_output()
    assert failed.value.stdout.startswith("FAIL")


@pytest.mark.parametrize(("name", "why"), [("clk", "ports"), ("other_tb", "bench")])
def test_a_name_that_would_clash_is_refused(cli, name, why):
    assert why in cli(f"generate and --name {name} --out core", code=2).stderr


def test_a_core_with_raw_inputs_says_how_it_scales_them(cli):
    cli("train watermelon --scale standard --out model.json")
    assert "whole numbers" in cli("generate --model model.json --raw-inputs --out core").stderr
    assert len(json.loads(Path("core/mark1.scaling.json").read_text())["scale"]) == 2


@pytest.mark.parametrize("bus", cases({bus: bus for bus in BUSES}, quick=["none", "axi"]))
def test_two_different_cores_live_in_one_design_with_no_lint(cli, bus):
    verilator.require()
    cli(f"generate iris --rule pocket --bus {bus} --name one --out core")
    cli(f"generate xor --a-units 4 --rule voted --bus {bus} --name two --out core")
    run("verilator", "--lint-only", "-Wall", "-Wno-MULTITOP", "one.v", "two.v")
    run("iverilog", "-o", "tb", "one.v", "two.v", "two_tb.v")
    assert run("vvp", "-n", "tb").startswith("PASS")


def test_fusesoc_runs_the_bench(cli):
    cli("generate watermelon --out core")
    command = Path("core/mark1.md").read_text().split("fusesoc ")[1].splitlines()[0]
    assert "PASS" in run(sys.executable, "-m", "fusesoc.main", *command.split())


def test_only_our_own_files_are_touched(cli):
    cli("generate iris --out core")
    Path("core/notes.txt").write_text("mine")
    cli("generate and --out core")
    assert not Path("core/mark1.scaling.json").exists()
    assert Path("core/notes.txt").read_text() == "mine"

    Path("core/mark1.h").write_text("mine too")
    before = {path: path.read_text() for path in Path("core").iterdir()}
    with pytest.raises(mark1.InputError, match=r"mark1\.h, which mark1 did not write"):
        mark1.generate("iris", out="core")
    assert before == {path: path.read_text() for path in Path("core").iterdir()}


def test_names_in_the_data_stay_text(cli):
    Path("odd.csv").write_text('<script>,"a*/\n`b`",y\n1,2,[x](y)\n3,1,"|"""\n2,2,[x](y)\n')
    files = mark1.generate("odd.csv", out="core", bus="axi").files
    assert "&#60;script&#62;" in Path("core/mark1.md").read_text()
    assert not any("a*/" in path.read_text() for path in files)
    # Only in a C string is a Markdown link harmless.
    assert [path.name for path in files if "[x]" in path.read_text()] == ["mark1.h"]
    # The C header names the inputs in a comment, where HTML means nothing.
    assert [path.name for path in files if "<script>" in path.read_text()] == ["mark1.h"]
    assert "<script>" not in run("cc", "-E", "-P", "-x", "c", "mark1.h")


def test_a_wide_core_is_announced(cli, monkeypatch):
    monkeypatch.setattr("mark1.commands.generate.SLOW_PRODUCTS", 6)
    assert "6 lanes in all" in cli("generate --inputs 2 --classes 3 --out wide").stderr
    assert not cli("generate --inputs 2 --out narrow").stderr
