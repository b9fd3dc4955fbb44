"""Remembers which samples ended their packets, so that their results can end packets too."""

from myhdl import always, always_comb, always_seq, concat

from mark1_golden import Machine
from mark1_hdl.buses.axi.ports import AxiPorts
from mark1_hdl.buses.layout import power_of_two
from mark1_hdl.buses.timing import latency, sample_period
from mark1_hdl.parts.module import module
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.select import choose
from mark1_hdl.parts.signals import Bit, Bundle, Logic, Reset, bit, index_bits, word
from mark1_hdl.parts.wiring import unpack

BUS_CLOCKS = 8
"""The clocks that the sample queue and the output registers add to the core's latency."""
SLACK = 3
"""Samples that can still come in the clocks that `full` takes to rise."""


class OldestSample(Bundle):
    """The oldest sample whose result has not reached the output register."""

    def __init__(self) -> None:
        self.is_known = bit("it is known whether the oldest sample ends its packet")
        self.is_last = bit("the oldest sample is its packet's last complete one")
        self.leaves = bit("its result enters the output register")
        self.stays = bit("its result has to wait in the skid buffer")


@module
def packet_ends(
    machine: Machine,
    io: AxiPorts,
    core_rst: Reset,
    commit: Bit,
    last: Bit,
    oldest: OldestSample,
    full: Bit,
    nearly_full: Bit,
) -> Logic:
    """Remembers which samples ended their packets, so that their results can end packets too.

    A sample without TLAST turns out to be the last if the next one is cut short. So its result
    waits until the next sample is complete or the packet ends.

    core_rst: the samples inside the core are lost
    commit: a whole sample has come
    last: a packet ends
    """
    clocks = sample_period(machine) if machine.frames else max(machine.beats, machine.port_beats)
    in_flight = (latency(machine) + BUS_CLOCKS) // clocks + 3
    depth = power_of_two(in_flight + SLACK)
    ends = word(depth, "a bit for each sample, the newest lowest: 1 if its packet ends with it")
    empty, most = depth - 1, depth - 1 - SLACK
    place = word(index_bits(depth), "the oldest sample's bit; all ones if none", reset=empty)
    added, closed, ending = bit("a sample has come"), bit("a packet has ended"), bit()

    @always_comb
    def look_up() -> None:
        ending.next = closed or core_rst
        oldest.is_known.next = place != 0 or ends[0]

    @always_seq(io.clk.posedge, io.rst)
    def count() -> None:
        added.next = commit
        closed.next = last
        full.next = place >= most and place != empty
        nearly_full.next = place >= most - 1 and place != empty
        if core_rst:
            place.next = 0 if oldest.stays else empty
        elif added and not oldest.leaves:
            place.next = place + 1
        elif oldest.leaves and not added:
            place.next = place - 1

    @always(io.clk.posedge)
    def note() -> None:
        if added:
            ends.next = wrapped(concat(ends, ending))
        elif ending:
            ends.next = ends | 1

    bits = [bit() for _ in range(depth)]
    return look_up, count, note, unpack(ends, bits, 1), choose(place, bits, oldest.is_last)
