"""The buses on which samples and results go through registers."""

from dataclasses import replace
from fractions import Fraction
from itertools import cycle, starmap

import pytest

from machines import machine, noise
from mark1_golden import Format
from mark1_hdl import to_verilog
from mark1_sim import verify
from mark1_sim.links.pins import harness
from signoff_cases import in_signoff

SHAPES = {
    "one word": {"inputs": 2},
    "a trainer and spare lanes": {"inputs": 7, "lanes": 3, "memory": 4, "classes": 3},
    "half words": {"inputs": 3, "lanes": 1, "input_format": Format(11, 2), "rate": Fraction(1, 4)},
    "two words for an input": {"inputs": 3, "lanes": 2, "input_format": Format(35)},
    "frozen, with ten sums": {"inputs": 5, "classes": 10, "frozen": True},
}
PAIRS = list(zip(cycle(["wishbone", "axi-lite"]), SHAPES))


@pytest.mark.parametrize(("bus", "shape"), [*PAIRS[:2], *starmap(in_signoff, PAIRS[2:])])
def test_every_shape_of_sample_matches(bus, shape):
    core = machine(bus=bus, **SHAPES[shape])
    assert verify(core, *noise(core, 4), epochs=1).failure is None


@pytest.mark.parametrize("bus", ["axi-lite", "wishbone"])
def test_what_only_a_processor_does(run_bench, bus):
    from mapped_bench import CORE

    core = replace(CORE, bus=bus)
    run_bench("mapped_bench", harness(core, "mark1"), to_verilog(core))
