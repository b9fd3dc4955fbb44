"""The converted Verilog of each block in core/, for every input at small widths."""

from fractions import Fraction
from itertools import product

import pytest
from myhdl import block

from converted import every, simulate
from machines import machine
from mark1_golden.fixed import nearest
from mark1_hdl.core.accumulator import accumulator
from mark1_hdl.core.comparator import comparator
from mark1_hdl.core.step_size import step_size
from mark1_hdl.core.update_unit import update_unit
from mark1_hdl.parts.signals import bit, signed, word


def every_case(circuit, inputs, outputs):
    rows = list(product(*map(every, inputs.values())))
    return zip(rows, simulate(circuit, inputs, outputs, rows), strict=True)


def test_the_accumulator_adds_its_products_to_the_sum_so_far():
    weights, features = [signed(3), signed(3)], [signed(2), signed(2)]
    so_far, total = signed(3), signed(7)
    inputs = dict(zip("abxys", [*weights, *features, so_far], strict=True))
    circuit = accumulator(weights, features, total, so_far)
    for (a, b, x, y, s), got in every_case(circuit, inputs, {"total": total}):
        assert got == (s + a * x + b * y,)


@pytest.mark.parametrize("fire", ["gt", "ge"])
@pytest.mark.parametrize("margin", [None, 0, 7, 16])
def test_the_comparator_finds_wrong_answers(fire, margin):
    inputs, outputs = {"s": signed(5), "d": bit()}, {"y": bit(), "wrong": bit()}
    circuit = comparator(machine(fire=fire, margin=margin), *inputs.values(), *outputs.values())
    for (s, d), got in every_case(circuit, inputs, outputs):
        y = s >= 0 if fire == "ge" else s > 0
        assert got == (y, y != d if margin is None else (2 * d - 1) * s <= margin)


@pytest.mark.parametrize(("bits", "step_bits"), [(1, 1), (4, 4), (5, 3), (3, 5)])
def test_the_update_unit_saturates(bits, step_bits):
    weight = signed(bits)
    inputs = {"weight": weight, "step": signed(step_bits), "up": bit()}
    outputs = {"updated": signed(bits), "saturated": bit()}
    circuit = update_unit(*inputs.values(), *outputs.values())
    for (w, step, up), (updated, saturated) in every_case(circuit, inputs, outputs):
        wanted = w + step if up else w - step
        assert updated == min(max(wanted, weight.min), weight.max - 1)
        assert saturated == (updated != wanted)


@pytest.mark.parametrize("gain", ["1", "4", "3/8", "77/256", "1/1024"])
def test_a_step_is_rounded_once_with_ties_away_from_zero(gain):
    inputs, step = {"x": signed(6), "shift": word(3)}, signed(9)
    circuit = step_size(Fraction(gain), *inputs.values(), step)
    for (x, shift), got in every_case(circuit, inputs, {"step": step}):
        assert got == (nearest(Fraction(gain) * x / 2**shift),)


def test_one_of_two_instances_may_leave_an_output_unread():
    @block
    def twice(weight, up, updated, saturated):
        once = signed(3)
        return update_unit(weight, weight, up, once, bit()), update_unit(
            once, once, up, updated, saturated
        )

    inputs, outputs = {"w": signed(3), "up": bit()}, {"w4": signed(3), "saturated": bit()}
    results = dict(every_case(twice(*inputs.values(), *outputs.values()), inputs, outputs))
    assert [results[w, 1] for w in (-1, 1)] == [(-4, 0), (3, 1)]
