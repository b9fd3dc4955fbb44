"""Records the states that a release's C driver would save: `python record_states.py v3`.

Run it once, after record.py, with the same release. Never change what it wrote.
"""

import json
import sys
import warnings
from pathlib import Path

import mark1
from mark1.commands.generate import Generated
from mark1.design.prepare import describe
from mark1_golden import model_of

RAW = {"raw_inputs": True}
TRAINED_CORES = (
    *("classic", "classes", "wide", "layer", "averaged", "forget", "voted", "classes-voted"),
    *("hinge", "hinge-classes", "hinge-balance", "hinge-layer", "hinge-long", "hinge-unscaled"),
    *("hinge-wide", "tables", "tables-hinge", "tables-balance", "hinge-positive"),
    *("raw-inputs-layer", "hinge-raw-inputs", "tables-raw-inputs"),
)
UNTRAINED_CORES = {
    "untrained-hinge": ("classes.csv", {}),
    "untrained-classic": ("fractions.csv", {"rule": "classic"}),
    "untrained-raw-inputs": ("whole.csv", RAW),
}


def core_of(folder, case):
    """What `generate` returns, without the time that it takes to write the files."""
    data, model = (None, folder / case["model"]) if case["model"] else (folder / case["data"], None)
    return Generated(describe(data, model=model, bus="wishbone", **case["options"]), ())


def answers(model, data):
    features = mark1.data.load_like(data, model.layout, need_labels=False).features
    inputs = model.scaling.encode(features, model.machine.scaled_format).inputs
    with warnings.catch_warnings(action="ignore", category=mark1.InputLossWarning):
        labels = mark1.predict(model, data)
    return {"labels": labels, "sums": model_of(model.machine).infer(inputs).sums.tolist()}


def cases(folder):
    lines = (folder / "answers.jsonl").read_text().splitlines()
    data_of = {case["model"]: case["data"] for case in map(json.loads, lines)}
    for name in TRAINED_CORES:
        model, options = f"{name}.json", RAW if "raw-inputs" in name else {}
        yield {"state": f"{name}.state", "model": model, "data": data_of[model], "options": options}
    for name, (data, options) in UNTRAINED_CORES.items():
        yield {"state": f"{name}.state", "model": None, "data": data, "options": options}


def record(folder):
    lines = []
    for case in cases(folder):
        data = folder / case["data"]
        start = {"model": folder / case["model"]} if case["model"] else {}
        core = core_of(folder, case)
        state = core.state_of(mark1.train(data, epochs=2, **start, **case["options"]).model)
        (folder / case["state"]).write_bytes(state)
        lines.append(json.dumps(case | answers(core.model_from(state), data)))
    (folder / "states.jsonl").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
