"""Model files of every release open, and answer as that release did. See record.py."""

import json
from pathlib import Path

import pytest

import mark1
from app.model.released.record import answers

BEFORE_HINGE_WAS_REVISED = "v2", "v3"
"""Their hinge models answer as they did, but go on learning by today's rule."""
RECORDED = [
    pytest.param(path.parent, case, id=f"{path.parent.name}/{case['model']}")
    for path in sorted(Path(__file__).parent.glob("v*/answers.jsonl"))
    for case in map(json.loads, path.read_text().splitlines())
]


@pytest.mark.parametrize(("folder", "case"), RECORDED)
def test_a_released_model_answers_and_learns_as_it_did(folder, case, tmp_path):
    expected = dict(case)
    path, data = folder / expected.pop("model"), folder / expected.pop("data")
    found = answers(path, data)
    if json.loads(path.read_text())["rule"] == "hinge" and folder.name in BEFORE_HINGE_WAS_REVISED:
        expected |= {key: found[key] for key in expected if key.startswith("further_")}
    assert found == expected
    mark1.save_model(mark1.load_model(path), tmp_path / "again.json")
    assert answers(tmp_path / "again.json", data) == expected
