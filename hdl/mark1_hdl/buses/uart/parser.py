"""Parses requests. A sample enters the queue as it arrives, and is checked at its end."""

from myhdl import always, always_comb, always_seq, block, concat

from mark1_golden import Machine
from mark1_hdl.buses.sample_queue import Intake
from mark1_hdl.buses.uart.ports import Frame, Request, UartPorts
from mark1_hdl.buses.uart.protocol import (
    CHECK_BYTES,
    FLAGS_AT,
    REQUEST_HEAD,
    SAMPLE,
    WORD_BYTES,
    request_bodies,
)
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import Bit, Logic, Word, below, bit, reset_line, word


@block
def unpacker(machine: Machine, io: UartPorts, frame: Frame, take: Bit, intake: Intake) -> Logic:
    """Cuts bytes into beats, one bit a clock, which is faster than the line can bring them."""
    bits, top = len(intake.data), len(intake.data) - 1
    shifted_byte, bits_left = word(8), word(4)
    place, beat_index = below(bits), below(machine.port_beats)
    shifting, beat_ends, sample_ends, filling, full = (bit() for _ in range(5))
    new_frame = reset_line()

    @always_comb
    def steer() -> None:
        shifting.next = bits_left != 0 and not full
        filling.next = bits_left != 0 and not full and beat_ends

    @always_seq(io.clk.posedge, io.rst)
    def follow() -> None:
        intake.put.next = filling
        full.next = not frame.ended and (full or (filling and sample_ends))
        if take:
            bits_left.next = 8
        elif bits_left != 0:
            bits_left.next = bits_left - 1

    @always(io.clk.posedge)
    def shift() -> None:
        if take:
            shifted_byte.next = frame.data
        elif shifting:
            shifted_byte.next = shifted_byte >> 1
            intake.data.next = intake.data >> 1 | shifted_byte[0] << top

    @always_comb
    def restart() -> None:
        new_frame.next = io.rst or frame.ended

    return (
        steer,
        follow,
        shift,
        restart,
        counter(io.clk, new_frame, shifting, bits, place, beat_ends),
        counter(io.clk, new_frame, filling, machine.port_beats, beat_index, sample_ends),
        probes(shifted_byte=shifted_byte, bits_left=bits_left),
        probes(place=place, beat_index=beat_index, full=full),
    )


@module
def request_parser(
    machine: Machine, io: UartPorts, frame: Frame, request: Request, wdata: Word, intake: Intake
) -> Logic:
    """Reads requests out of frames. A sample goes into the queue as it comes, to be committed or
    discarded later.

    A good request has the right CRC and length, and began while the server was listening.

    position: bytes of this frame so far
    length: the bytes that a frame of this operation must have
    missed: part of the frame came while the server was not listening
    byte_accepted: a byte has come, and none of its frame has been missed
    shifted_byte: the byte that is being shifted into the beat
    place: bits of the beat so far
    beat_index: beats of the sample so far
    full: the sample has all its beats
    """
    bodies = request_bodies(machine)
    too_long = REQUEST_HEAD + max(bodies.values()) + CHECK_BYTES + 1
    lengths = tuple(
        REQUEST_HEAD + bodies[code] + CHECK_BYTES if code in bodies else 0
        for code in range(1 << FLAGS_AT)
    )
    position, length = below(too_long + 1), below(too_long + 1)
    missed, byte_accepted, good, in_sample = bit(), bit(), bit(), bit()
    word_end, flags_end = REQUEST_HEAD + WORD_BYTES, FLAGS_AT + len(intake.flags)

    @always_comb
    def look_up() -> None:
        length.next = lengths[request.operation]

    @always_comb
    def listen() -> None:
        byte_accepted.next = frame.valid and request.listening and not missed
        good.next = frame.intact and position == length and not missed

    @always_comb
    def route() -> None:
        in_sample.next = byte_accepted and position >= REQUEST_HEAD and request.operation == SAMPLE
        intake.label.next = request.argument

    @always_seq(io.clk.posedge, io.rst)
    def parse() -> None:
        request.arrived.next = frame.ended and good
        intake.dropped.next = frame.ended and position != 0 and not good
        if frame.ended:
            position.next = 0
            missed.next = False
        elif frame.valid:
            missed.next = not byte_accepted
            if position != too_long:
                position.next = position + 1
        if byte_accepted:
            if position == 0:
                request.number.next = frame.data
            elif position == 1:
                request.operation.next = frame.data[FLAGS_AT:]
                intake.flags.next = frame.data[flags_end:FLAGS_AT]
            elif position == 2:
                request.argument.next = frame.data
            elif position < word_end:
                wdata.next = concat(frame.data, wdata[32:8])

    published = probes(position=position, missed=missed)
    return look_up, listen, route, parse, unpacker(machine, io, frame, in_sample, intake), published
