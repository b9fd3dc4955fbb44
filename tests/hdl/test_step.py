from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from itertools import product

import pytest

from converted import running_clock, simulate
from machines import machine
from mark1_golden import Format
from mark1_hdl.fast.step import shifted_step, step_signal, step_size
from mark1_hdl.parts.signals import between, word


@pytest.mark.parametrize("x", [Format(6), Format(5, signed=False)])
@pytest.mark.parametrize("rate", [1, 8, 7, 0.5, 0.375, 77 / 256, 171 / 4, 2**-9])
def test_every_step_rounds_alike_in_both_directions(x, rate):
    core, clock = machine(input_format=x, rate=Fraction(rate)), running_clock()
    feature, step = between(x.lowest, x.highest), step_signal(core)
    values = range(x.lowest, x.highest + 1)
    block = step_size(clock, core, 0, feature, step)
    steps = simulate(block, {"x": feature}, {"step": step}, [(v,) for v in values])
    assert steps == [((Decimal(rate) * v).to_integral_value(ROUND_HALF_UP),) for v in values]


@pytest.mark.parametrize("x", [Format(5), Format(1, signed=False)])
@pytest.mark.parametrize("rate", [1, 64, 7, 77 / 256])
def test_a_shifted_step_is_rounded_only_once(x, rate):
    core, clock = machine(input_format=x, rate=Fraction(rate), bus="axi"), running_clock()
    feature, shift, step = between(x.lowest, x.highest), word(4), step_signal(core)
    rows = list(product(range(x.lowest, x.highest + 1), range(16)))
    block = shifted_step(clock, core, 0, feature, shift, step)
    steps = simulate(block, {"x": feature, "shift": shift}, {"step": step}, rows)
    assert [(halves + 1) // 2 for (halves,) in steps] == [
        (Decimal(rate) * v / 2**n).to_integral_value(ROUND_HALF_UP) for v, n in rows
    ]
