"""States that any release saved fit the same core, generated today. See record_states.py."""

import json
from pathlib import Path

import pytest

from app.model.released.record_states import answers, core_of

RECORDED = [
    pytest.param(path.parent, case, id=f"{path.parent.name}/{case['state']}")
    for path in sorted(Path(__file__).parent.glob("v*/states.jsonl"))
    for case in map(json.loads, path.read_text().splitlines())
]


@pytest.mark.parametrize(("folder", "case"), RECORDED)
def test_a_released_state_answers_as_it_did(folder, case, tmp_path):
    core, data = core_of(folder, case, tmp_path), folder / case["data"]
    expected = {"labels": case["labels"], "sums": case["sums"]}
    model = core.model_from((folder / case["state"]).read_bytes())
    assert answers(model, data) == expected
    assert answers(core.model_from(core.state_of(model)), data) == expected
