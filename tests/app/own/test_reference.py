import subprocess
import sys
from pathlib import Path

import pytest

import mark1
from mark1 import InputError
from mark1.design.reference import Step

EXAMPLE = Path(__file__).parents[3] / "examples" / "own_bench.py"


def test_watermelon_by_hand():
    model = mark1.reference("watermelon")
    steps = [model.step(inputs, label) for inputs, label in 7 * model.samples]
    assert steps[2] == Step([0], 0, True, [[105, 5]], [1])
    assert steps[3].sum == 105 * 10 + 5 * 5 + 1
    assert sum(step.updated for step in steps) == 26
    assert model.step([110, 7]) == Step([606], 1, False, [[15, -148]], [-8])
    model.reset()
    assert (model.weights, model.bias) == ([[0, 0]], [0])


@pytest.mark.parametrize("options", [{}, {"rule": "classic", "rate": 0.25, "lanes": 3}])
def test_it_learns_what_train_does(options):
    model = mark1.reference("iris", epochs=1, **options)
    updates = sum(model.step(*sample).updated for sample in model.samples)
    trained = mark1.train("iris", epochs=1, **options)
    assert updates == trained.updates
    answers = [model.step(inputs).answer == label for inputs, label in model.samples]
    assert sum(answers) / len(answers) == trained.train_accuracy


def test_packing_and_unpacking():
    model = mark1.reference(inputs=3, input_bits=4, lanes=2, classes=3)
    assert model.pack([-1, 2, -8]) == [0x2F, 0x08]
    assert model.unpack([0x2F, 0xF8]) == [-1, 2, -8]
    bits = model.machine.result_format.bits
    assert model.unpack_sums(5 << 2 * bits | (1 << bits) - 2) == [-2, 0, 5]
    with pytest.raises(InputError, match="use sums"):
        _ = model.step([0, 0, 0]).sum


@pytest.mark.parametrize(
    ("inputs", "label", "message"),
    [
        ([1], 0, "inputs number 2, not 1"),
        ([128, 0], 0, "from 0 to 127, not 128"),
        ([1.5, 0], 0, "raw integers"),
        (7, 0, "raw integers"),
        ([1, 0], -1, "from 0 to 1, not -1"),
        ([1, 0], "ripe", "raw integers"),
    ],
)
def test_a_sample_that_no_port_can_carry_is_refused(inputs, label, message):
    with pytest.raises(InputError, match=message):
        mark1.reference("watermelon").step(inputs, label)


def test_a_rule_that_needs_its_trainer_is_refused():
    with pytest.raises(InputError, match="trainer"):
        mark1.reference("xor", rule="maxover")


@pytest.mark.parametrize(
    ("rate", "passes"), [(1, True), pytest.param(2, False, marks=pytest.mark.signoff)]
)
def test_the_example_bench_passes_only_the_right_core(tmp_path, rate, passes):
    bench = tmp_path / EXAMPLE.name
    bench.write_text(EXAMPLE.read_text().replace('out="core"', f'out="core", rate={rate}'))
    run = subprocess.run([sys.executable, bench], cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode == 0, "FAIL=0" in run.stdout) == (passes, passes), run.stdout
    assert "TESTS=1" in run.stdout
