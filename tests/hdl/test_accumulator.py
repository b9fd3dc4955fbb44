from itertools import product
from operator import mul

import pytest

from converted import simulate
from machines import machine
from mark1_golden import Format
from mark1_hdl import pipeline_of
from mark1_hdl.fast.accumulator import accumulator
from mark1_hdl.fast.context import Context
from mark1_hdl.fast.pipelines.early_bias import two_halves
from mark1_hdl.parts.signals import between, signed
from mark1_hdl.ports import CorePorts


def totals(core, rows):
    """A row is two weights, two features, the bias, and the flags `valid` and `first`."""
    x, w = core.input_format, core.weight_format
    context = Context(pipeline_of(core), CorePorts(core))
    weights, bias = [signed(w.bits), signed(w.bits)], signed(w.bits)
    features = [between(x.lowest, x.highest) for _ in weights]
    adding, total = context.flow.adding, signed(core.sum_format.bits)
    block = accumulator(context, weights, features, bias, total)
    signals = [*weights, *features, bias, adding.valid, adding.first]
    inputs = dict(zip(["w0", "w1", "x0", "x1", "b", "valid", "first"], signals, strict=True))
    return [value for (value,) in simulate(block, inputs, {"s": total}, rows, context.clock)]


def values(form):
    return range(form.lowest, form.highest + 1)


@pytest.mark.parametrize(
    "x", [Format(2), Format(2, 1, signed=False), Format(1, signed=False), Format(1, 2)]
)
def test_every_sum_at_small_widths(x):
    core = machine(input_format=x, weight_format=Format(3), pipeline=0)
    w = values(core.weight_format)
    rows = list(product(w, w, values(x), values(x), w, [1], [1]))
    expected = [w0 * x0 + w1 * x1 + (b << x.frac) for w0, w1, x0, x1, b, _, _ in rows]
    assert totals(core, rows) == expected


def test_the_extremes_past_32_bits():
    x, w = Format(20), Format(40)
    ws, xs = (w.lowest, -1, w.highest), (x.lowest, 1, x.highest)
    rows = list(product(ws, ws, xs, xs, ws, [1], [1]))
    expected = [w0 * x0 + w1 * x1 + b for w0, w1, x0, x1, b, _, _ in rows]
    assert totals(machine(input_format=x, weight_format=w, pipeline=0), rows) == expected


def test_beats_add_up_from_the_bias_and_a_gap_adds_nothing():
    rows = [(1, 2, 3, 4, 100, 1, 1), (9, 9, 9, 9, 100, 0, 0), (-5, 1, 2, 2, 100, 1, 0)]
    rows += [(1, 1, 1, 1, -7, 1, 1), (0, 0, 0, 0, 0, 0, 0)]
    assert totals(machine(4, lanes=2, pipeline=0), rows)[1:] == [111, 111, 103, -5]


@pytest.mark.parametrize("count", [2, 3])
def test_with_the_bias_in_the_tree_every_sum_and_its_sign_are_right(count):
    core = machine(count, input_format=Format(2), weight_format=Format(2), pipeline=1)
    context = Context(pipeline_of(core), CorePorts(core))
    (sign,) = context.signs
    weights, features = ([signed(2) for _ in range(count)] for _ in range(2))
    bias, outputs = signed(2), {"s": signed(core.sum_format.bits), "sign": sign}
    inputs = {f"in{i}": signal for i, signal in enumerate([bias, *weights, *features])}
    rows = list(product(values(Format(2)), repeat=len(inputs)))
    block = accumulator(context, weights, features, bias, outputs["s"])
    sums = [b + sum(map(mul, rest[:count], rest[count:])) for b, *rest in rows]
    one_clock_later = simulate(block, inputs, outputs, [*rows, rows[0]], context.clock)[1:]
    assert one_clock_later == [(s, s > 0) for s in sums]


@pytest.mark.parametrize("count", [5, 8, 9, 16])
def test_the_bias_joins_on_the_second_level_and_makes_the_tree_no_deeper(count):
    graph = two_halves(count, (-8, 8), (-4, 3))
    (with_bias,) = (adder for adder in graph.adders if len(adder.operands) == 3)
    assert (with_bias.depth, graph.depth + 1) == (2, (count - 1).bit_length())
