"""Carries out each request once, and replies."""

from myhdl import Signal, always_comb, always_seq, enum

from mark1_golden import Machine
from mark1_hdl.buses.layout import NO_FRAME, result_bytes
from mark1_hdl.buses.peripheral import result_in_bytes
from mark1_hdl.buses.register_file import RegisterAccess
from mark1_hdl.buses.sample_queue import Intake
from mark1_hdl.buses.uart.ports import Reply, Request, UartPorts
from mark1_hdl.buses.uart.protocol import (
    FLAGS_AT,
    OK,
    READ,
    REFUSED,
    REPLY_HEAD,
    SAMPLE,
    WRITE,
    reply_bodies,
)
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.select import choose
from mark1_hdl.parts.signals import Logic, below, bit, like, word
from mark1_hdl.parts.wiring import unpack
from mark1_hdl.ports import CorePorts

State = enum("LISTEN", "ACCESS", "CLASSIFY", "REPLY")


@module
def server(
    machine: Machine,
    io: UartPorts,
    core: CorePorts,
    request: Request,
    reply: Reply,
    intake: Intake,
    access: RegisterAccess,
) -> Logic:
    """Carries out each request once, and replies.

    A request with the same number as the one before is a retry, and only gets the same reply
    again. A read changes nothing and is always carried out, so a new host need not know the last
    number. A sample is refused during a command, since its reply might take long.

    is_new: the request is to be carried out, as it is no retry
    has_served: a request has come since reset, so `number` is valid
    number: the number of the latest request
    """
    bodies = reply_bodies(machine)
    lasts = tuple(REPLY_HEAD + bodies.get(code, 0) - 1 for code in range(1 << FLAGS_AT))
    state, is_new, has_served = Signal(State.LISTEN), bit(), bit()
    number, status, body_bytes = word(8), word(8), [word(8) for _ in range(max(bodies.values()))]
    result, body = word(8 * result_bytes(machine)), word(8 * len(body_bytes))
    place = below(REPLY_HEAD + len(body_bytes))
    last, takes_frames, no_frame = like(place), machine.frames is not None, NO_FRAME << 8

    @always_comb
    def look_up() -> None:
        last.next = lasts[request.operation]

    @always_comb
    def steer() -> None:
        request.listening.next = state == State.LISTEN
        core.result.ready.next = state == State.CLASSIFY
        reply.valid.next = state == State.REPLY
        reply.last.next = place == last
        is_new.next = request.number != number or request.operation == READ or not has_served
        access.write.next = request.operation == WRITE
        access.index.next = request.argument[8:2]
        access.strobes.next = 0b1111

    @always_seq(io.clk.posedge, io.rst)
    def serve() -> None:
        access.start.next = False
        intake.commit.next = False
        intake.discard.next = intake.dropped
        if state == State.LISTEN:
            if request.arrived:
                number.next = request.number
                has_served.next = True
                if not is_new:
                    intake.discard.next = True
                    state.next = State.REPLY
                elif request.operation != SAMPLE:
                    access.start.next = True
                    state.next = State.ACCESS
                elif intake.busy:
                    intake.discard.next = True
                    status.next = REFUSED
                    state.next = State.REPLY
                else:
                    intake.commit.next = True
                    state.next = State.CLASSIFY
        elif state == State.ACCESS:
            if access.done:
                status.next = REFUSED if access.refused else OK
                body.next = access.rdata
                state.next = State.REPLY
        elif state == State.CLASSIFY:
            if core.result.valid:
                status.next = OK
                body.next = result
                state.next = State.REPLY
            elif takes_frames and intake.commit and not intake.due:
                status.next = OK
                body.next = no_frame
                state.next = State.REPLY
        else:
            if reply.taken:
                place.next = 0 if reply.last else place + 1
                if reply.last:
                    state.next = State.LISTEN

    return (
        look_up,
        steer,
        serve,
        result_in_bytes(machine, core.result, result),
        unpack(body, body_bytes, 8),
        choose(place, [number, status, *body_bytes], reply.data),
        probes(state=state, states=State, has_served=has_served, number=number, status=status),
        probes(result=result, body=body, place=place),
    )
