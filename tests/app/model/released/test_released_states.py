"""States that any release saved fit the same core, generated today. See record_states.py."""

import json
from pathlib import Path

import numpy as np
import pytest

from app.model.released.record_states import answers, core_of
from app.output.test_c_driver import native
from mark1.output.c_header import c_header

RESTORE = Path(__file__).with_name("restore.c")
IN_C = tuple(f"/{name}.state" for name in ("classic", "hinge", "hinge-balance", "hinge-wide"))
RECORDED = [
    pytest.param(path.parent, case, id=f"{path.parent.name}/{case['state']}")
    for path in sorted(Path(__file__).parent.glob("v*/states.jsonl"))
    for case in map(json.loads, path.read_text().splitlines())
]


@pytest.mark.parametrize(("folder", "case"), RECORDED)
def test_a_released_state_answers_as_it_did(folder, case):
    core, data = core_of(folder, case), folder / case["data"]
    expected = {"labels": case["labels"], "sums": case["sums"]}
    model = core.model_from((folder / case["state"]).read_bytes())
    assert answers(model, data) == expected
    assert answers(core.model_from(core.state_of(model)), data) == expected


@pytest.mark.parametrize(("folder", "case"), [p for p in RECORDED if p.id.endswith(IN_C)])
def test_the_c_driver_restores_a_released_state(folder, case, tmp_path):
    core, saved = core_of(folder, case), (folder / case["state"]).read_bytes()
    (tmp_path / "core.h").write_text(c_header(core.design, "core"))
    (tmp_path / "state").write_bytes(saved)
    loaded = [int(word) for word in native(tmp_path, RESTORE).split()]
    todays = core.state_of(core.model_from(saved))
    assert loaded == np.frombuffer(todays, "<u4")[1:-1].tolist()
