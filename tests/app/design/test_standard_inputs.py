"""The default scaling and format keep what tells the classes apart, in 8 bits where 8 will do."""

import json

import numpy as np
import pytest

import mark1
from mark1.data import load
from mark1.data.scaling import Scaling
from mark1.design.prepare import prepare
from mark1_golden import Format

pytestmark = pytest.mark.filterwarnings("ignore::mark1.InputLossWarning")
ROWS = 2000


def far_levels(random):
    labels = random.choice(4, 2 * ROWS, p=[0.94, 0.02, 0.02, 0.02])
    return (100 * labels + random.normal(size=2 * ROWS))[:, None], labels


def common_offset(random):
    labels = random.integers(0, 2, 2 * ROWS)
    features = 20 * random.normal(size=(2 * ROWS, 1)) + random.normal(0, 0.1, (2 * ROWS, 2))
    return features + np.outer(labels, [1, 0]), labels


def missing_as_9999(random):
    labels = random.integers(0, 2, 2 * ROWS)
    features = random.normal(size=(2 * ROWS, 4)) + 6 * labels[:, None]
    return np.where(random.random(features.shape) < 0.12, -9999, features), labels


def halves(make, gain=None):
    features, labels = make(np.random.default_rng(0))
    features = features if gain is None else np.rint(gain * features)
    return (features[:ROWS], labels[:ROWS]), (features[ROWS:], labels[ROWS:])


@pytest.mark.parametrize(
    ("make", "tables", "most_bits", "accuracy"),
    [
        (far_levels, None, 8, 0.99),
        (far_levels, 32, 8, 0.99),
        (common_offset, None, 12, 0.99),
        (missing_as_9999, None, 8, 0.9),
        (missing_as_9999, 32, 8, 0.99),
    ],
)
def test_held_out_accuracy_survives_the_scaling(make, tables, most_bits, accuracy):
    training, test = halves(make)
    perceptron = mark1.FixedPointPerceptron(tables=tables).fit(*training)
    assert perceptron.score(*test) >= accuracy
    assert perceptron.model_.machine.scaled_format.bits <= most_bits


@pytest.mark.parametrize("make", [far_levels, common_offset])
def test_the_chip_scales_raw_inputs_as_the_host_does(make):
    training, test = halves(make, gain=50)
    on_chip, on_host = (mark1.train(training, test=test, raw_inputs=raw) for raw in (True, False))
    assert on_chip.raw["weights"] == on_host.raw["weights"]
    assert on_chip.test_accuracy == on_host.test_accuracy >= 0.99


def test_a_stream_keeps_its_far_levels():
    (features, labels), test = halves(far_levels)
    perceptron = mark1.FixedPointPerceptron()
    for _ in range(10):
        perceptron.partial_fit(features, labels, classes=range(4))
    assert len(np.unique(perceptron.decision_function([[100], [200], [300]]), axis=0)) == 3
    assert perceptron.score(*test) > 0.95


def test_a_format_that_is_given_is_kept():
    training, _ = halves(common_offset)
    assert prepare(training, input_bits=6).basis.input_format == Format(6, 3)
    assert prepare(training, input_bits=12, input_frac=9).basis.input_format == Format(12, 9)


@pytest.mark.parametrize("name", ["iris", "wine", "breast-cancer", "digits"])
def test_ordinary_data_keeps_the_usual_scaling(name):
    basis = prepare(name, scale="standard").basis
    assert basis.input_format == Format(8, 5)
    assert basis.scaling.to_json() == Scaling.standard(load(name).features).to_json()


@pytest.mark.parametrize("version", [3, 4])
def test_a_guessed_scale_is_named_when_it_hides_a_change(tmp_path, version):
    def rows(change):
        return np.column_stack([np.arange(40) / 2, 5 + change * (np.arange(40) % 2)])

    path = tmp_path / "model.json"
    (note,) = mark1.train((rows(0), np.arange(40) // 20), rule="classic", out=path).notes
    assert note.endswith("'x2'")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": version}))
    scaling = mark1.load_model(path).scaling
    hidden = [scaling.unresolved(rows(change), Format(8, 5)) for change in (0, 0.01, 1)]
    assert hidden == [[], [1], []]
    with pytest.warns(mark1.InputLossWarning, match="cannot see changes in 'x2'"):
        mark1.predict(path, rows(0.01))


def test_a_log_with_two_runs_of_each_label_can_be_tried():
    (features, labels), test = halves(missing_as_9999)
    order = np.lexsort((labels, np.arange(ROWS) // (ROWS // 2)))
    assert mark1.train((features[order], labels[order]), test=test).test_accuracy > 0.9
