"""A student's module, checked against a table that the student typed."""

import re
from pathlib import Path

import pytest

SLIP = Path(__file__).parents[3] / "examples" / "slip.v"
MELONS = "weight,price,buy\n10,12,0\n100,23,0\n105,5,1\n10,5,0\n"


@pytest.mark.parametrize(("options", "code"), [("", 2), ("--input-bits 7", 1)])
def test_a_scaled_table_is_named_as_the_cause(cli, options, code):
    Path("melon.csv").write_text(MELONS)
    said = cli(f"verify melon.csv --rtl {SLIP} --epochs 1 {options}", code).output
    assert "--scale none --rule classic" in said


def test_a_skeleton_says_where_its_weights_stop(cli):
    cli("generate watermelon --minimal --skeleton --weight-bits 12 --out .")
    text = Path("mark1.v").read_text()
    assert "saturates at -2048 and 2047" in text
    assert re.search(r"^ *// These ports are needed\.$", text, re.MULTILINE)  # and all of them are
