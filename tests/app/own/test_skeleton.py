import re
from pathlib import Path

import pytest

from signoff_cases import first_is_quick

PAGE = Path(__file__).parents[3] / "docs" / "own-verilog.md"


@pytest.mark.parametrize(
    "core", first_is_quick(["and", "iris --frozen", "and --rule averaged", "xor --on-chip"])
)
def test_a_skeleton_has_its_cores_ports_and_drives_none(cli, cli_json, core):
    assert cli_json(f"generate {core} --skeleton --out lab")["files"] == ["lab/mark1.v"]
    assert "has X or Z bits" in cli(f"verify {core} --rtl lab/mark1.v", 1).stderr


def test_filled_in_it_passes_the_command_in_its_header_and_is_never_replaced(
    cli, module, only_training
):
    line = "generate watermelon --skeleton --name mine --out . --weight-bits 16"
    cli(line)
    needed = re.sub(r"(?s)// Optional.*?\n    \);", ");", Path("mine.v").read_text())
    names = ["clk", "rst", "sample_valid", "sample_data", "sample_label"]
    names += ["result_valid", "result_class"]
    assert re.findall(r"put .*?(\w+) +//", needed) == names
    circuit = f"one_clock inner ({', '.join(names)});\nendmodule\n"
    filled = needed.replace("endmodule", circuit + module("one_clock.v").read_text())
    Path("mine.v").write_text(filled)
    cli(re.search(r"mark1 (verify .*)", filled)[1])
    assert "will not replace" in cli(line, 2).stderr
    assert "will not replace" in cli(line.replace("--skeleton", ""), 2).stderr
    assert Path("mine.v").read_text() == filled


def test_the_manuals_module_passes_and_its_slip_reads_as_shown(cli):
    blocks = dict(re.findall(r"(?s)```(verilog|text)\n(.*?)```", PAGE.read_text()))
    Path("mine.v").write_text(blocks["verilog"])
    cli("verify watermelon --rtl mine.v")
    Path("mine.v").write_text(blocks["verilog"].replace("sum > 0", "sum >= 0"))
    assert blocks["text"] in cli("verify watermelon --rtl mine.v", 1).stderr
