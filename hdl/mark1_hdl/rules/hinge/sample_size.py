"""A sample with a large input takes smaller steps."""

from collections.abc import Sequence

from myhdl import always, always_comb, concat

from mark1_hdl.fast.context import Context
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module
from mark1_hdl.parts.signals import Logic, Signed, Word, below, bit, word
from mark1_hdl.rules.hinge.settings import hinge_of


def size_signal() -> Word:
    return below(3, "how often the size of the sample's inputs halves its step")


@module
def sample_size(
    context: Context, features: Sequence[Signed], size: Word, stages_early: int = 0
) -> Logic:
    """The size of a sample, by its largest input. A large sample takes smaller steps. The flags
    travel beside the sum, and are gathered over the beats as it is.

    features: a lane's input
    size: how often to halve the sample's steps: 0, 1 or 2
    """
    clock, pipeline = context.clock, context.pipeline
    inputs, adding, bits = list(features), context.flow.adding, len(features[0])
    sign = bits - 1
    large_bit = min(hinge_of(context.machine).large_bit(context.machine), sign)
    huge_bit = min(large_bit + 1, sign)
    can_be_large, can_be_huge = large_bit < sign, huge_bit < sign
    is_large = [bit("this input reaches the size that halves the steps") for _ in inputs]
    is_huge = [bit("it reaches twice that size") for _ in inputs]
    beat = word(2, "bit 1: an input of this beat is huge; bit 0: one is large")
    added = word(2, "the same flags, at the end of the adder tree")
    whole = word(2, "the flags of all the sample's beats")
    deciding = word(2, "those flags, when they are due")

    @always_comb
    def measure() -> None:
        """An input is that large if its bits from there up are not all copies of its sign."""
        for i in range(len(inputs)):
            is_large[i].next = can_be_large and inputs[i][large_bit] != inputs[i][sign]
            is_huge[i].next = can_be_huge and (
                inputs[i][bits:huge_bit].signed() != 0 and inputs[i][bits:huge_bit].signed() != -1
            )

    @always_comb
    def join_lanes() -> None:
        beat.next = concat(any(is_huge), any(is_large))

    @always(clock.clk.posedge)
    def gather() -> None:
        if clock.advance and adding.valid:
            whole.next = added if adding.first else added | whole

    @always_comb
    def classify() -> None:
        size.next = 2 if deciding[1] else 1 if deciding[0] else 0

    if pipeline.beats == 1:
        return (
            measure,
            join_lanes,
            delay(clock, beat, deciding, pipeline.decision_stages - stages_early),
            classify,
        )
    return (
        measure,
        join_lanes,
        delay(clock, beat, added, pipeline.tree_stages - pipeline.ram_stages),
        gather,
        delay(clock, whole, deciding, pipeline.compare_stages),
        classify,
    )
