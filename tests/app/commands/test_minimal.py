import re
import subprocess

import pytest

import mark1
from mark1.design.prepare import describe
from mark1_fpga.formal import findings
from mark1_golden import InputError
from mark1_hdl import top_ports
from mark1_hdl.ports import MINIMAL_PORTS
from mark1_sim.simulators import verilog


def test_watermelon_is_three_blocks_in_85_lines_and_passes_its_own_bench(tmp_path):
    made = mark1.generate("watermelon", minimal=True, out=tmp_path)
    text = made.verilog.read_text()
    assert len(text.splitlines()) <= 85
    modules = ["mark1", "mark1_accumulator", "mark1_comparator", "mark1_update_unit"]
    assert re.findall(r"^module (\w+)", text, re.MULTILINE) == modules
    assert tuple(port.name for port in top_ports(made.design.machine)) == MINIMAL_PORTS
    subprocess.run(["iverilog", "-o", "tb", "mark1_tb.v", "mark1.v"], cwd=tmp_path, check=True)
    ran = subprocess.run(["vvp", "tb"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "PASS: all 32" in ran.stdout


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("watermelon", {"weight_bits": 10}),
        ("and", {"sim": "myhdl", "fire": "ge", "init": "1,-1,2"}),
        ("iris", {"epochs": 1, "rate": 0.3, "margin": 1}),
    ],
)
def test_it_equals_the_model(data, options):
    result = mark1.verify(data, minimal=True, **options)
    assert result.match, result.failure
    assert (result.rule, result.compared) == ("classic", ["the answers"])
    assert "the sums (no result_sums)" in result.not_checked


def without_bias_update(text):
    assert "updated_1, updated_2}" in text
    return text.replace("updated_1, updated_2}", "updated_1, bias}")


def test_the_bench_finds_a_fault_in_it(monkeypatch):
    convert = verilog.to_verilog
    monkeypatch.setattr(verilog, "to_verilog", lambda core: without_bias_update(convert(core)))
    assert not mark1.verify("and", minimal=True).match


def test_its_proofs_hold_and_can_fail():
    machine = describe("watermelon", minimal=True).machine
    proved = [found.name for found in findings(machine, 300) if found.outcome == "proved"]
    assert proved == ["overflow", "saturation", "weights", "order"]
    edit = lambda text: text.replace("(sample_valid && wrong", "(wrong")  # noqa: E731
    assert findings(machine, 300, only=["weights"], edit=edit)[0].outcome == "failed"


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"rule": "averaged"}, "the averaged rule"),
        ({"frozen": True}, "--frozen"),
        ({"bus": "axi"}, "a bus"),
        ({"on_chip": True}, "the on-chip trainer"),
        ({"tables": 2}, "--tables"),
        ({"lanes": 1}, "fewer --lanes"),
        ({"pipeline": 1}, "--pipeline"),
    ],
)
def test_what_it_cannot_serve_is_refused(options, named):
    with pytest.raises(InputError, match=f"--minimal cannot go with {named}"):
        describe("and", minimal=True, **options)
