from itertools import product

import pytest

from converted import every, simulate
from machines import machine
from mark1_hdl.fast.comparator import comparator
from mark1_hdl.parts.signals import bit, signed


def check(bits, sums, fire, margin):
    inputs, outputs = {"s": signed(bits), "d": bit()}, {"y": bit(), "up": bit(), "down": bit()}
    block = comparator(machine(fire=fire, margin=margin), *inputs.values(), *outputs.values())
    rows = list(product(sums or every(inputs["s"]), [0, 1]))
    for (s, d), got in zip(rows, simulate(block, inputs, outputs, rows), strict=True):
        y = s >= 0 if fire == "ge" else s > 0
        wrong = y != d if margin is None else (2 * d - 1) * s <= margin
        assert got == (y, wrong and d, wrong and not d), (s, d)


@pytest.mark.parametrize("fire", ["gt", "ge"])
@pytest.mark.parametrize("margin", [None, 0, 1, 2, 4, 7, 8, 15, 16, 1000])
def test_every_sum_at_a_small_width(fire, margin):
    check(5, None, fire, margin)


@pytest.mark.parametrize("margin", [2**30, 2**31 - 1, 2**40])
def test_margins_that_myhdl_would_write_as_unsigned(margin):
    sums = [sign * margin + near for sign in (-1, 0, 1) for near in (-1, 0, 1)]
    check(48, [*sums, -(2**47), 2**47 - 1], "gt", margin)
