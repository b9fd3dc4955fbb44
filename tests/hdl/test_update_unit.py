from itertools import product

import pytest

from converted import every, simulate
from mark1_hdl.fast.update_unit import update_unit
from mark1_hdl.parts.signals import bit, signed


def check(bits, step_bits, weights=None, steps=None):
    weight, step = signed(bits), signed(step_bits)
    inputs = {"enable": bit(), "weight": weight, "step": step, "up": bit(), "down": bit()}
    outputs = {"moved": signed(bits), "saturated": bit()}
    modes = [(1, 1, 0), (1, 0, 1), (1, 0, 0), (0, 0, 0)]
    cases = product(weights or every(weight), steps or every(step), modes)
    rows = [(enable, w, s, up, down) for w, s, (enable, up, down) in cases]
    results = simulate(update_unit(*inputs.values(), *outputs.values()), inputs, outputs, rows)
    for (enable, w, s, up, down), (moved, saturated) in zip(rows, results, strict=True):
        wanted = w + (up - down) * s
        if enable:
            assert moved == min(max(wanted, weight.min), weight.max - 1), (w, s, up, down)
            assert saturated == (moved != wanted)
        else:
            assert moved == 0


@pytest.mark.parametrize(("bits", "step_bits"), [(1, 1), (1, 4), (2, 2), (5, 3), (5, 5), (3, 6)])
def test_every_weight_and_step_at_small_widths(bits, step_bits):
    check(bits, step_bits)


@pytest.mark.parametrize("bits", [31, 32, 33, 60])
def test_the_limits_past_32_bits(bits):
    top = 1 << bits - 1
    edges = [-top, 1 - top, -1, 0, 1, top - 2, top - 1]
    check(bits, bits, edges, edges)
