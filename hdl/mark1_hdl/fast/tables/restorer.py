"""Fills the tables' RAMs after a reset, since a RAM has no reset of its own."""

from collections.abc import Sequence

from myhdl import always_comb, always_seq

from mark1_golden import Machine
from mark1_hdl.fast.initial_weights import is_trained
from mark1_hdl.fast.tables.layout import (
    depth_of,
    initial_contents,
    place_signal,
    word_signal,
)
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.delay import register
from mark1_hdl.parts.module import module
from mark1_hdl.parts.ram import rom
from mark1_hdl.parts.signals import Bit, Bundle, Logic, Reset, Word, bit, like, only_if


class Restore(Bundle):
    """From the restorer to every lane."""

    def __init__(self, machine: Machine) -> None:
        self.write = bit("1: write the initial word, after a reset")
        self.place = place_signal(machine, "where to write it")


def initial_signals(machine: Machine) -> list[Word]:
    """For each lane. Tables that start from zero need no ROM."""
    model = word_signal(machine, "the initial word for the place that is being restored")
    return [only_if(is_trained(machine), like(model)) for _ in range(machine.lane_count)]


@module
def table_restorer(
    clk: Bit, rst: Reset, machine: Machine, restore: Restore, words: Sequence[Word], done: Bit
) -> Logic:
    """After a reset, walks through every place of the table memories, one in each clock.

    done: the tables can be used
    """
    place, at_end = like(restore.place, "the place whose word is being fetched"), bit()
    walking = bit(reset=True)

    @always_seq(clk.posedge, rst)
    def walk() -> None:
        walking.next = walking and not at_end
        restore.write.next = walking

    @always_comb
    def report() -> None:
        done.next = not walking

    return (
        walk,
        report,
        counter(clk, rst, walking, depth_of(machine), place, at_end),
        register(clk, walking, place, restore.place),
        [
            rom(clk, contents, walking, place, word)
            for contents, word in zip(initial_contents(machine), words, strict=True)
            if not word.is_fixed
        ],
    )
