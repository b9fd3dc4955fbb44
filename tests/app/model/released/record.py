"""Records a release's model files, and what it answers with them: `python record.py v2`.

Run it once, with the release that brings a new version of the format. Never change what it wrote.
"""

import json
import sys
import warnings
from pathlib import Path

import numpy as np

import mark1
from mark1_golden import model_of

SETTINGS = {"rate": 0.3, "margin": 0.5, "fire": "ge", "init": "random"}
HINGE = {"rule": "hinge"}

VERSION_1 = {
    "classic": ("fractions", {}),
    "classic-settings": ("fractions", SETTINGS),
    "saturating": ("fractions", {"input_bits": 4, "weight_bits": 4, "weight_frac": 2}),
    "pocket": ("fractions", {"rule": "pocket"}),
    "maxover-margin": ("fractions", {"rule": "maxover", "goal": "margin", "epochs": 60}),
    "maxover-count": ("fractions", {"rule": "maxover", "goal": "count", "epochs": 60}),
    "voted": ("fractions", {"rule": "voted", "vectors": 6}),
    "averaged": ("fractions", {"rule": "averaged"}),
    "averaged-halving": ("fractions", {"rule": "averaged", "count_bits": 5}),
    "frozen": ("fractions", {"frozen": True}),
    "frozen-averaged": ("fractions", {"frozen": True, "rule": "averaged"}),
    "frozen-given": ("whole", {"frozen": True, "init": "1,-2,0.5,-900"}),
    "on-chip": ("fractions", {"on_chip": True, "reshuffle": True}),
    "layer": ("fractions", {"a_units": 24, "seed": 5}),
    "layer-threshold": ("fractions", {"a_units": 24, "connections": "2,1", "a_threshold": 0.25}),
    "retina": ("pixels", {"a_units": 24, "retina": "4x3", "window": 2, "scale": "none"}),
    "raw-inputs": ("whole", {"raw_inputs": True}),
    "raw-inputs-layer": ("whole", {"raw_inputs": True, "a_units": 24}),
    "unscaled-whole": ("whole", {"scale": "none"}),
    "unscaled-fractions": ("fractions", {"scale": "none"}),
    "classes": ("classes", {}),
    "classes-pocket": ("classes", {"rule": "pocket"}),
    "classes-maxover": ("classes", {"rule": "maxover", "epochs": 60}),
    "classes-voted": ("classes", {"rule": "voted", "vectors": 4}),
    "classes-averaged": ("classes", {"rule": "averaged"}),
    "positive": ("classes", {"positive": "oak"}),
    "columns": ("classes", {"columns": "x3,x1"}),
    "estimator": ("classes", {"rule": "averaged"}),
    "pocket-settings": ("fractions", {"rule": "pocket", **SETTINGS}),
    "voted-settings": ("fractions", {"rule": "voted", "vectors": 3, "count_bits": 6, **SETTINGS}),
    "averaged-settings": ("fractions", {"rule": "averaged", **SETTINGS}),
    "frozen-pocket": ("classes", {"frozen": True, "rule": "pocket"}),
    "frozen-maxover": ("classes", {"frozen": True, "rule": "maxover", "epochs": 60}),
    "wide": ("fractions", {"input_bits": 18, "input_frac": 14, "weight_bits": 40}),
    "layer-pocket": ("classes", {"a_units": 12, "rule": "pocket"}),
    "layer-maxover": ("classes", {"a_units": 12, "rule": "maxover", "epochs": 60}),
    "layer-voted": ("classes", {"a_units": 12, "rule": "voted", "vectors": 3}),
    "layer-averaged": ("classes", {"a_units": 12, "rule": "averaged"}),
    "retina-scaled": ("pixels", {"a_units": 24, "retina": "4x3", "window": 2}),
    "preset": ("pixels", {"preset": "mark1", "a_units": 24, "retina": "4x3"}),
    "label-first": ("pixels", {"label": "x1", "drop": "x2"}),
    "match-case": ("cased", {"match_case": True}),
    "fraction-labels": ("halves", {}),
    "estimator-truths": ("truths", {}),
}
VERSION_2 = VERSION_1 | {
    "hinge": ("fractions", HINGE),
    "hinge-settings": ("fractions", {"margin": 1.5, "fire": "ge", "init": "random", **HINGE}),
    "hinge-unscaled": ("whole", {"scale": "none", **HINGE}),
    "hinge-classes": ("classes", HINGE),
    "hinge-balance": ("classes", {"balance": True, **HINGE}),
    "hinge-layer": ("classes", {"a_units": 12, **HINGE}),
    "hinge-frozen": ("classes", {"frozen": True, **HINGE}),
    "hinge-raw-inputs": ("whole", {"raw_inputs": True, **HINGE}),
    "tables": ("fractions", {"tables": 4, "table_bits": 2}),
    "tables-hinge": ("classes", {"tables": 4, "table_bits": 3, **HINGE}),
    "forget": ("fractions", {"rule": "averaged", "forget": 16}),
    "delay": ("fractions", {"delay": 3}),
    "minimal": ("whole", {"minimal": True}),
    "categories": ("coloured", HINGE),
    "estimator-class-weight": ("classes", {"class_weight": {"elm": 3}, **HINGE}),
}
VERSION_3 = VERSION_2 | {
    "hinge-long": ("classes", {"epochs": 200, **HINGE}),
    "tables-balance": ("classes", {"tables": 4, "table_bits": 3, "balance": True, **HINGE}),
    "tables-frozen": ("classes", {"tables": 4, "table_bits": 3, "frozen": True, **HINGE}),
    "tables-raw-inputs": ("whole", {"tables": 4, "table_bits": 3, "raw_inputs": True, **HINGE}),
    "hinge-positive": ("classes", {"positive": "oak", **HINGE}),
    "hinge-wide": ("fractions", {"input_bits": 18, "input_frac": 14, "weight_bits": 40, **HINGE}),
}
CASES = {"v1": VERSION_1, "v2": VERSION_2, "v3": VERSION_3}


def tables():
    """Made up, and noisy enough that a further epoch still learns."""
    random = np.random.default_rng(1)
    x = random.normal(size=(40, 3))
    x[0] *= 12  # so that some inputs are clipped
    noisy = x + random.normal(0, 0.8, x.shape)
    side = (noisy @ [1, -1, 0.5] > 0).astype(int)
    pixels = random.integers(0, 2, (40, 12))
    return {
        "fractions": ((x * [0.02, 1, 30] + [1.5, 0, -40]).round(3), side),
        "whole": ((x * [400, 150, 90] + [2000, 500, 0]).astype(int), side),
        "classes": (x.round(2), np.array(["ash", "elm", "oak"])[noisy.argmax(axis=1)]),
        "pixels": (pixels, pixels[:, :4].sum(axis=1) % 2),
        "cased": (x.round(2), np.array(["É", "é"])[side]),
        "halves": (x.round(2), side - 0.5),
        "truths": (x.round(2), side > 0),
        "coloured": (np.column_stack([x.round(2), np.array(["red", "blue"])[pixels[:, 0]]]), side),
    }


def answers(path, data):
    """What the model file gives on the data file, and what one more epoch makes of it."""
    model = mark1.load_model(path)
    features = mark1.data.load_like(data, model.layout, need_labels=False).features
    inputs = model.scaling.encode(features, model.machine.scaled_format).inputs
    further = mark1.train(data, model=path, epochs=1)
    with warnings.catch_warnings(action="ignore", category=mark1.InputLossWarning):
        return {
            "labels": mark1.predict(path, data),
            "sums": model_of(model.machine).infer(inputs).sums.tolist(),
            "further_updates": further.updates,
            "further_raw": {key: further.raw.get(key) for key in ("weights", "bias", "kept")},
            "further_labels": mark1.predict(further.model, data),
        }


def record(folder):
    made, lines = tables(), []
    for name, (table, options) in CASES[folder.name].items():
        path, data, (x, y) = folder / f"{name}.json", folder / f"{table}.csv", made[table]
        header = ",".join([*(f"x{n + 1}" for n in range(x.shape[1])), "label"])
        rows = np.column_stack([x.astype(str), y])
        np.savetxt(data, rows, "%s", ",", header=header, comments="", encoding="utf-8")
        settings = {"rule": "classic", "epochs": 3} | options
        if name.startswith("estimator"):
            mark1.FixedPointPerceptron(**settings).fit(x, y).save(path)
        else:
            mark1.train(data, out=path, **settings)
        lines.append(json.dumps({"model": path.name, "data": data.name, **answers(path, data)}))
    (folder / "answers.jsonl").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
