"""Which time steps end a frame, and which frames learn."""

from myhdl import always, always_comb, always_seq, block

from mark1_golden import FrameUnits
from mark1_hdl.parts.module import probes
from mark1_hdl.parts.signals import Bit, Logic, Reset, below, bit, like, word
from mark1_hdl.ports import Tags


@block
def frame_ends(
    clk: Bit, rst: Reset, layer: FrameUnits, taken: Bit, first: Bit, one_short: Bit, ends: Bit
) -> Logic:
    """`ends` is high when a time step is `taken` that completes a frame. `first` begins a recording
    with this time step, or else with the next. `one_short` says that the next may end a frame."""
    length, hop = layer.length, layer.hop
    missing = below(length + 1, "time steps that the next frame still lacks")

    @always_comb
    def watch() -> None:
        one_short.next = missing == 1

    @always_comb
    def decide() -> None:
        ends.next = taken and one_short and not first

    @always(clk.posedge)
    def count() -> None:
        if rst:
            missing.next = length
        elif first:
            missing.next = length - 1 if taken else length
        elif taken:
            missing.next = hop if one_short else missing - 1

    return watch, decide, count, probes(missing=missing)


@block
def frame_tags(
    clk: Bit, rst: Reset, length: int, taken: Bit, ends: Bit, given: Tags, frame: Tags
) -> Logic:
    """A frame learns if all its time steps ask to, with one label."""
    most = length - 1
    run = word(most.bit_length(), "time steps in a row that asked to learn `run_label`")
    run_label, goes_on = like(given.label, "the latest time step's label"), bit()

    @always_comb
    def compare() -> None:
        goes_on.next = given.learn and given.label == run_label

    @always_seq(clk.posedge, rst)
    def follow() -> None:
        if taken:
            run_label.next = given.label
            if not goes_on:
                run.next = 1 if given.learn else 0
            elif run != most:
                run.next = run + 1
        if ends:
            frame.label.next = given.label
            frame.learn.next = goes_on and run == most

    return compare, follow, probes(run=run, run_label=run_label)
