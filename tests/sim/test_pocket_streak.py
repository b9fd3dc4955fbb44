"""The pocket's streak grows by one with each better vector, so its upper bits seldom matter.

These samples were searched for: the pocket is bettered often, and a long streak decides its end.
"""

import numpy as np
import pytest

from machines import machine
from mark1_golden import Format
from mark1_hdl import to_verilog
from mark1_sim import verify
from proving import planted
from signoff_cases import in_signoff

ROWS, SEED, EPOCHS = 500, 330, 3
CORE = machine(8, rule="pocket", memory=ROWS, input_format=Format(4), weight_format=Format(12))
WRITES = {
    "streak": r"(streak <= run_seen_updated \? \S+ : )(\(.*\));",
    "pocket_streak": r"(pocket_streak <= )(streak);",
}


def failure_of(rtl=None):
    random = np.random.default_rng(SEED)
    inputs = random.integers(-8, 8, (ROWS, CORE.inputs), np.int8)
    labels = (inputs @ random.normal(size=CORE.inputs) + 4 * random.normal() > 0).astype(np.int64)
    labels[0] ^= 1
    return verify(CORE, inputs, labels, epochs=EPOCHS, rtl=rtl).failure


def test_the_core_ends_with_the_models_pocket(only_training):
    assert failure_of() is None


@pytest.mark.parametrize("register", WRITES)
@pytest.mark.parametrize("bit", [in_signoff(3), 4])
def test_a_stuck_bit_of_a_streak_is_found(bit, register, tmp_path):
    stuck = planted(WRITES[register], rf"\1\2 & ~{1 << bit};")
    (tmp_path / "core.v").write_text(stuck(to_verilog(CORE)))
    assert "expected" in failure_of(tmp_path / "core.v")
