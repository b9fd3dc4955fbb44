"""Cuts a long run of a core with frames into two that are short enough to wait for.

The frame layer takes nearly all of the clocks, and gives the same counts in every epoch. So the
whole core plays the first frames and a few of the test's, and a copy without the layer plays
everything, from the model's counts.
"""

from dataclasses import replace
from typing import NamedTuple

from mark1_golden import Machine, Raw
from mark1_golden.machine import NO_BUS
from mark1_sim.bench.job import Job, Verdict, job_of
from mark1_tools.wording import counted

MOST_CLOCKS = 1 << 22
"""For the whole core, which learns its frames and then classifies them."""
BUS_SLOWDOWN = 64
"""A bus is driven from Python, so each clock takes about this much longer."""
FEWEST_FRAMES = 16


class TwoParts(NamedTuple):
    whole_core: Job
    without_layer: Job

    def verdict(self, whole_core: Verdict, without_layer: Verdict) -> Verdict:
        """If both matched. The clocks are the whole core's, and the other figures the copy's."""
        frames = len(self.whole_core.inputs)
        bus, them = (" and the bus", "them") if self.whole_core.machine.has_bus else ("", "it")
        left_out = (
            f"the frame layer{bus} after the first {counted(frames, 'frame')} (the whole run was "
            f"checked on a copy without {them}, from the model's counts)"
        )
        return replace(
            without_layer,
            simulator=whole_core.simulator,
            cycles=whole_core.cycles,
            timed_samples=frames,
            not_checked=(left_out, *without_layer.not_checked),
        )


def in_two_parts(
    machine: Machine, inputs: Raw, labels: Raw, epochs: int, test_inputs: Raw | None, seed: int
) -> TwoParts | None:
    """None if the whole core can play the whole run."""
    if not (layer := machine.frames):
        return None
    from mark1_sim.bench.timing import clocks_per_sample  # It loads MyHDL, which is slow.

    copy = replace(machine, layers=(), lanes=machine.lane_count, bus=NO_BUS, stream_bits=None)
    test_counts = None if test_inputs is None else layer.respond(test_inputs)
    without_layer = job_of(copy, layer.respond(inputs), labels, epochs, test_counts, seed)
    clocks = clocks_per_sample(machine) * (BUS_SLOWDOWN if machine.has_bus else 1)
    frames = max(FEWEST_FRAMES, MOST_CLOCKS // clocks // 2)
    if without_layer.samples <= 2 * frames:
        return None
    if test_inputs is not None:
        test_inputs = test_inputs[:: 1 + len(test_inputs) // FEWEST_FRAMES]
    whole_core = job_of(machine, inputs[:frames], labels[:frames], 1, test_inputs, seed)
    return TwoParts(whole_core, without_layer)
