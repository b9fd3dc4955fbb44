"""Removes a stream's null bytes, which AXI4-Stream allows anywhere in a packet."""

from myhdl import always, always_comb, always_seq, concat

from mark1_hdl.buses.axi.ports import AxiPorts, SampleStream
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import Bit, Bundle, Logic, bit, like, word


class Packed(Bundle):
    """A stream with no null bytes."""

    def __init__(self, stream: SampleStream) -> None:
        self.valid = bit("`data` is the packet's next bytes")
        self.data = like(stream.tdata, "a whole transfer of data bytes")
        self.last = bit("the packet ends, with or without a transfer")
        self.cut_short = bit("with `last`: some bytes were left over, too few for a transfer")


@module
def null_byte_filter(io: AxiPorts, room: Bit, packed: Packed) -> Logic:
    """Removes the bytes whose TKEEP is low, and closes the gaps.

    A full transfer passes straight through. Any other is held and shifted out a byte in each clock,
    as are those after it until the bytes line up again. Synthesis removes all this if TKEEP is
    tied high.

    room: 1: a transfer can be passed on
    """
    stream, lanes = io.s_axis, len(io.s_axis.tkeep)
    all_lanes, top = (1 << lanes) - 1, lanes.bit_length() - 1
    held, held_keep = like(stream.tdata, "what is left of the held transfer"), word(lanes)
    held_last, holding = bit(), bit("a transfer is being shifted out")
    gathered = like(stream.tdata, "the data bytes so far, the latest highest")
    count = word(top + 1, "how many they are")
    left_over = like(count, "those of them that do not leave in this clock")
    misaligned = bit("null bytes have moved the data bytes out of their lanes")
    taken, has_null, shifting, passing, emptied = (bit() for _ in range(5))

    @always_comb
    def watch() -> None:
        stream.tready.next = room and not holding
        taken.next = stream.tvalid and room and not holding
        has_null.next = stream.tkeep != all_lanes
        shifting.next = holding and room
        left_over.next = 0 if count[top] else count

    @always_comb
    def steer() -> None:
        passing.next = taken and not (has_null or misaligned)
        emptied.next = shifting and held_keep == 0

    @always_comb
    def pass_on() -> None:
        packed.valid.next = passing or (shifting and count[top])
        packed.data.next = gathered if holding else stream.tdata
        packed.last.next = (passing and stream.tlast) or (emptied and held_last)
        packed.cut_short.next = holding and left_over != 0

    @always_seq(io.clk.posedge, io.rst)
    def follow() -> None:
        if taken and (has_null or misaligned):
            holding.next = True
        elif emptied:
            holding.next = False
        if taken and has_null:
            misaligned.next = True
        elif emptied and (held_last or left_over == 0):
            misaligned.next = False
        if shifting:
            count.next = 0 if packed.last else left_over + held_keep[0]

    @always(io.clk.posedge)
    def shift() -> None:
        if not holding:
            held.next = stream.tdata
            held_keep.next = stream.tkeep
            held_last.next = stream.tlast
        elif room:
            held.next = held >> 8
            held_keep.next = held_keep >> 1
        if shifting and held_keep[0]:
            gathered.next = concat(held[8:], gathered) >> 8

    return (
        watch,
        steer,
        pass_on,
        follow,
        shift,
        probes(held=held, held_keep=held_keep, held_last=held_last, holding=holding),
        probes(gathered=gathered, count=count, misaligned=misaligned),
    )
