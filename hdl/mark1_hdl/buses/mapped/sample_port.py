"""Turns writes to START and DATA into beats, and holds a read of RESULT until the answer is in."""

from myhdl import Signal, always, always_comb, always_seq, enum

from mark1_golden import Machine
from mark1_hdl.buses.mapped.registers import DATA, FLAGS_AT, RESULT, START, slot_bits
from mark1_hdl.buses.register_file import RegisterAccess
from mark1_hdl.buses.registers import GAP, WORD_BITS
from mark1_hdl.buses.sample_queue import Intake
from mark1_hdl.buses.timing import longest_wait
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.select import choose
from mark1_hdl.parts.signals import Bit, Bundle, Logic, below, bit, word
from mark1_hdl.parts.wiring import fields, pack
from mark1_hdl.ports import CorePorts

State = enum("IDLE", "STORE", "PUT", "AWAIT")
START_INDEX, DATA_INDEX, RESULT_INDEX = START // 4, DATA // 4, RESULT // 4
GAP_PAIR = GAP // 8


class Progress(Bundle):
    def __init__(self) -> None:
        self.incomplete = bit("the latest sample has not been sent", reset=True)
        self.pending = bit("a sample that was sent has no result yet")
        self.gap_wanted = bit("the host waits to read the gap")
        self.gap_found = bit("the gap is ready")


@module
def sample_port(
    machine: Machine,
    core: CorePorts,
    host: RegisterAccess,
    forward: Bit,
    forward_done: Bit,
    intake: Intake,
    progress: Progress,
) -> Logic:
    """Turns writes to START and DATA into beats, and passes other accesses on to the registers.

    Each clock stores one piece of the word: an input, or half of an input that is wider than a
    word. DATA waits for room, and RESULT and GAP for the answer, but a timer ends any wait.

    forward: begins the host's access in the register file
    forward_done: the register file has ended it
    """
    bits, piece_bits = machine.sensor_format.bits, min(slot_bits(machine), WORD_BITS)
    widths = [bits] if bits <= WORD_BITS else [WORD_BITS, bits - WORD_BITS]
    beat = [word(width) for _ in range(machine.port_lanes) for width in widths]
    pieces = [word(widths[0]) for _ in range(WORD_BITS // piece_bits)]
    last_place, last_part, last_beat_index = len(pieces) - 1, len(beat) - 1, machine.port_beats - 1
    final_part = (machine.sensors * len(widths) - 1) % len(beat)

    state, piece = Signal(State.IDLE), word(widths[0], "the piece to store")
    place = below(len(pieces), "the piece's number in its word")
    part = below(len(beat), "its number in its beat")
    beat_index = below(machine.port_beats, "the beat's number in its sample")
    timer = word(longest_wait(machine).bit_length(), "clocks that this access has waited")
    top = len(timer) - 1
    begun = bit("some of a sample's words have come")
    skipping = bit("the sample is dropped, and its other words are only counted")
    waiting, finished = bit("the access waits for the core"), bit("a write is over")
    starting, writing = bit("a write to START begins"), bit("a write to DATA begins")
    asking, partial = bit("a read that may have to wait begins"), bit("some strobe is low")
    advance, beat_ends, sample_ends = bit("the piece is stored: go on to the next"), bit(), bit()
    blocked, dropping = bit("the queue has no room for the beat"), bit()
    changes, is_gap = bit("the access writes at least one byte"), bit("it is to GAP or GAP_HIGH")
    unanswered = bit("what the host wants to read is not ready")

    @always_comb
    def classify() -> None:
        is_gap.next = host.index >> 1 == GAP_PAIR
        changes.next = host.write and host.strobes != 0

    @always_comb
    def decode() -> None:
        starting.next = host.start and changes and host.index == START_INDEX
        writing.next = host.start and changes and host.index == DATA_INDEX
        asking.next = (
            host.start
            and not host.write
            and (is_gap or (host.index == RESULT_INDEX and progress.pending))
        )
        unanswered.next = progress.pending or (is_gap and not progress.gap_found)
        progress.gap_wanted.next = state == State.AWAIT and is_gap
        partial.next = host.strobes != 0b1111
        beat_ends.next = part == (final_part if beat_index == last_beat_index else last_part)
        blocked.next = state == State.PUT and not (intake.room or skipping)
        intake.put.next = state == State.PUT and intake.room and not skipping
        intake.discard.next = intake.dropped or core.rst
        host.done.next = finished or forward_done

    @always_comb
    def watch() -> None:
        waiting.next = not timer[top] and (blocked or (state == State.AWAIT and unanswered))
        advance.next = (state == State.STORE and not beat_ends) or (
            state == State.PUT and not blocked
        )
        sample_ends.next = state == State.PUT and not blocked and beat_index == last_beat_index
        intake.commit.next = intake.put and beat_index == last_beat_index
        dropping.next = (starting and partial) or (
            not skipping
            and ((starting and begun) or (writing and partial) or (blocked and timer[top]))
        )

    @always_comb
    def pass_on() -> None:
        forward.next = (host.start and not (starting or writing or asking)) or (
            state == State.AWAIT and not waiting
        )

    @always_seq(core.clk.posedge, core.rst)
    def sequence() -> None:
        finished.next = starting
        if state == State.IDLE:
            timer.next = 0
            place.next = 0
            if writing:
                state.next = State.STORE
            elif asking:
                state.next = State.AWAIT
        elif waiting:
            timer.next = timer + 1
        elif state == State.AWAIT:
            state.next = State.IDLE
        elif not advance:
            state.next = State.PUT
        elif sample_ends or place == last_place:
            finished.next = True
            state.next = State.IDLE
        else:
            place.next = place + 1
            state.next = State.STORE

    @always_seq(core.clk.posedge, core.rst)
    def follow() -> None:
        intake.dropped.next = dropping
        if starting or sample_ends:
            part.next = 0
            beat_index.next = 0
            begun.next = False
            skipping.next = starting and partial
        else:
            begun.next = begun or writing
            skipping.next = skipping or dropping
            if advance:
                part.next = 0 if beat_ends else part + 1
                if beat_ends:
                    beat_index.next = beat_index + 1
        if starting or writing:
            progress.incomplete.next = True
        elif intake.commit:
            progress.incomplete.next = False

    @always_seq(core.clk.posedge, core.rst)
    def tag() -> None:
        if starting:
            intake.label.next = host.wdata[FLAGS_AT:]
            intake.flags.next = host.wdata[FLAGS_AT + 2 : FLAGS_AT]
        elif sample_ends:
            intake.flags.next = 0

    @always(core.clk.posedge)
    def store() -> None:
        for i in range(len(beat)):
            if state == State.STORE and part == i:
                beat[i].next = wrapped(piece)

    spans = [(low, low + len(piece)) for low in range(0, WORD_BITS, piece_bits)]
    return (
        classify,
        decode,
        watch,
        pass_on,
        sequence,
        follow,
        tag if machine.takes_flags else [],
        store,
        fields(host.wdata, pieces, spans),
        choose(place, pieces, piece),
        pack(beat, intake.data),
        probes(waiting=waiting, timer=timer),
        probes(state=state, states=State, place=place, part=part, beat_index=beat_index, beat=beat),
        probes(begun=begun, skipping=skipping, finished=finished, intake=intake),
        probes(forward=forward, forward_done=forward_done, progress=progress),
    )
