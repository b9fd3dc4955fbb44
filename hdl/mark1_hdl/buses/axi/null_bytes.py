"""Removes a stream's null bytes, which AXI4-Stream allows anywhere in a packet."""

from myhdl import always, always_comb, always_seq, concat

from mark1_hdl.buses.axi.ports import AxiPorts, SampleStream
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import Bit, Bundle, Logic, below, bit, like, word


class Packed(Bundle):
    """A stream with no null bytes."""

    def __init__(self, stream: SampleStream) -> None:
        self.valid = bit("`data` is the packet's next bytes")
        self.data = like(stream.tdata, "a whole transfer of data bytes")
        self.last = bit("the packet ends, with or without a transfer")
        self.cut_short = bit("with `last`: some bytes were left over, too few for a transfer")
        self.delayed = bit(
            "a transfer that was taken will still be in the filter in the next clock"
        )


@module
def null_byte_filter(io: AxiPorts, room: Bit, lasting_room: Bit, packed: Packed) -> Logic:
    """Removes the bytes whose TKEEP is low, and closes the gaps.

    A full transfer goes straight to the output register. Any other is held and shifted into it, a
    byte in each clock, as are those after it until the bytes line up again. If TKEEP is tied high,
    synthesis leaves only that register.

    room: 1: a transfer can be passed on
    lasting_room: 1: and in the next clock too, so that a later RESET cannot overtake it here
    """
    stream, lanes = io.s_axis, len(io.s_axis.tkeep)
    all_lanes, last_lane = (1 << lanes) - 1, lanes - 1
    held, held_keep = like(stream.tdata, "what is left of the held transfer"), word(lanes)
    held_last, holding = bit(), bit("a transfer is being shifted out")
    count = below(lanes, "the bytes that have been shifted into the output register")
    is_full, has_ended = bit("it holds a whole transfer"), bit("a packet has ended")
    misaligned = bit("null bytes have moved the data bytes out of their lanes")
    taken, has_null, gathering, passing, emptied = (bit() for _ in range(5))

    @always_comb
    def watch() -> None:
        stream.tready.next = room and lasting_room and not holding
        taken.next = stream.tvalid and room and lasting_room and not holding
        has_null.next = stream.tkeep != all_lanes
        gathering.next = holding and room and held_keep[0]
        emptied.next = holding and room and held_keep == 0

    @always_comb
    def pass_on() -> None:
        passing.next = taken and not (has_null or misaligned)
        packed.valid.next = is_full and room
        packed.last.next = has_ended and room
        packed.delayed.next = (holding and not emptied) or (is_full and not room)

    @always_seq(io.clk.posedge, io.rst)
    def follow() -> None:
        if taken and (has_null or misaligned):
            holding.next = True
        elif emptied:
            holding.next = False
        if taken and has_null:
            misaligned.next = True
        elif emptied and (held_last or count == 0):
            misaligned.next = False
        if emptied and held_last:
            count.next = 0
        elif gathering:
            count.next = count + 1
        if room:
            is_full.next = passing or (gathering and count == last_lane)
            has_ended.next = (passing and stream.tlast) or (emptied and held_last)
            packed.cut_short.next = count != 0

    @always(io.clk.posedge)
    def shift() -> None:
        if not holding:
            held.next = stream.tdata
            held_keep.next = stream.tkeep
            held_last.next = stream.tlast
        elif room:
            held.next = held >> 8
            held_keep.next = held_keep >> 1
        if gathering or (room and not misaligned):
            packed.data.next = concat(held[8:], packed.data) >> 8 if misaligned else stream.tdata

    return (
        watch,
        pass_on,
        follow,
        shift,
        probes(held=held, held_keep=held_keep, held_last=held_last, holding=holding),
        probes(count=count, is_full=is_full, has_ended=has_ended, misaligned=misaligned),
    )
