"""Says which stored vector is being summed, counted, searched or restored."""

from myhdl import Signal, always_comb, always_seq, enum

from mark1_golden import Machine
from mark1_hdl.fast.pipelines.flow import Control, Flow
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.delay import delay, flag_delay
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Bundle, Clock, Logic, below, bit, index_bits, like, word
from mark1_hdl.ports import CorePorts

State = enum("RESTORE", "OPEN", "BUSY", "SEARCH")


def row_bits(machine: Machine) -> int:
    """A stored weight's row in its memory is its vector's number, and then these bits."""
    return (machine.beats - 1).bit_length()


class Vote(Bundle):
    def __init__(self, machine: Machine) -> None:
        vectors = machine.storage.vectors
        self.learning = bit("1: this sample learns; 0: the stored vectors vote on it")
        self.finished = bit("the sample's last decision came in the last clock")
        self.row = word(
            index_bits(vectors) + row_bits(machine), "the row of stored weights to read"
        )
        self.summed = below(vectors, "the vector whose bias is read")
        self.counted = below(vectors, "the vector whose count is read")
        self.comparing = bit("the search for the smallest count has read one")
        self.compared = below(vectors, "the vector that has that count")
        self.halving = bit("this search halves each count that it reads")
        self.asked = below(vectors, "the vector that the weight port asks for")
        self.reloaded = bit("the weight port loads a count or a current slot")
        self.sweeping = bit("the initial vectors are being fetched, after a reset")
        self.restoring = bit("a row of them is being written")
        self.restored = like(self.row, "that row")


@module
def vote_sequencer(
    clock: Clock, machine: Machine, io: CorePorts, flow: Flow, control: Control, vote: Vote
) -> Logic:
    """The voted rule's sequencer. It lets one sample into the core at a time.

    A sample that learns is summed once. If it updates, the counts are then searched for the
    smallest, whose slot the next new vector will take. A sample that does not learn is summed once
    with each stored vector. The search also follows a load of a count or of a current slot.
    """
    clk, rst, vectors, shift = clock.clk, clock.rst, machine.storage.vectors, row_bits(machine)
    state, idle = Signal(State.RESTORE), flow.access.idle
    taken, replaying, tallying, searching, sweeping_on, ended = (bit() for _ in range(6))
    row, last_row = below(machine.beats, "beats of the entering sample"), bit()
    issued, last_issued = below(vectors, "vectors that the sample has been sent to"), bit()
    slot, last_slot = below(vectors, "the vector that is being tallied or searched"), bit()
    sweep, last_sweep = like(vote.row, "the row that is being restored"), bit()
    asked = vote.asked

    @always_comb
    def decode() -> None:
        control.accepting.next = state == State.OPEN and not vote.finished
        searching.next = state == State.SEARCH
        vote.sweeping.next = state == State.RESTORE
        asked.next = wrapped(io.weight.vector - 1)

    @always_comb
    def steer() -> None:
        taken.next = io.sample.valid and io.sample.ready
        replaying.next = clock.advance and flow.issued_last and not vote.learning
        tallying.next = (flow.deciding.taken and not vote.learning) or (clock.advance and searching)
        sweeping_on.next = clock.advance and vote.sweeping
        ended.next = flow.decided.valid and slot == 0
        control.repeat_sample.next = not (vote.learning or last_issued)
        control.hold_sample.next = slot != 0
        vote.summed.next = sweep >> shift if vote.sweeping else asked if idle else issued
        vote.counted.next = sweep >> shift if vote.sweeping else asked if idle else slot

    @always_comb
    def locate() -> None:
        vote.row.next = sweep if vote.sweeping else vote.summed << shift | flow.read_row

    @always_seq(clk.posedge, rst)
    def sequence() -> None:
        if taken:
            vote.learning.next = io.sample.tags.learn
        if taken and last_row:
            state.next = State.BUSY
        elif vote.reloaded:
            state.next = State.SEARCH
        elif clock.advance:
            if ended:
                state.next = State.SEARCH if flow.decided.update else State.OPEN
            elif (vote.sweeping and last_sweep) or (searching and last_slot):
                state.next = State.OPEN

    return (
        decode,
        steer,
        locate,
        sequence,
        counter(clk, rst, taken, machine.beats, row, last_row),
        counter(clk, rst, replaying, vectors, issued, last_issued),
        counter(clk, rst, tallying, vectors, slot, last_slot),
        counter(clk, rst, sweeping_on, sweep.max, sweep, last_sweep),
        flag_delay(
            clock,
            [vote.sweeping, searching, ended],
            [vote.restoring, vote.comparing, vote.finished],
            1,
        ),
        delay(clock, [sweep, slot], [vote.restored, vote.compared], 1),
        probes(vote=vote, state=state, row=row, issued=issued, slot=slot, searching=searching),
    )
