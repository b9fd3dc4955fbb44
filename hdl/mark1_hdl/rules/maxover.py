"""The maxover rule: a trainer's program around a core that only sums.

An epoch is one pass, in which each unit picks its pattern, and then one step for each unit.
The formula and its constants are in the model's file of the same name.
"""

from myhdl import Signal, always, always_comb, always_seq, block, enum

from mark1_golden import Machine
from mark1_golden.rules.maxover import G_FRAC, LIMIT, STABLE, START, A
from mark1_hdl.parts.adder_network import shifter
from mark1_hdl.parts.divider import divider
from mark1_hdl.parts.select import multiplexer
from mark1_hdl.parts.signals import Bundle, Logic, Sig, bit, like, signed, word
from mark1_hdl.parts.wiring import unpack
from mark1_hdl.rules.maxover_mover import maxover_mover, move_signals
from mark1_hdl.trainer.cursor import cursor, cursor_signals

State = enum(
    "IDLE",
    "CLEAR",
    "GATHER",
    "SIZE",
    "RESIZE",
    "PASS",
    "FETCH",
    "WEIGH",
    "DECIDE",
    "DIVIDE",
    "STEP",
    "NEXT",
)

ONE = 1 << G_FRAC
MINUS_ONE, MINUS_HALF = -ONE, -ONE // 2
# Each constant is a power of two, and so a shift.
BY_A, BY_START, BY_LIMIT, BY_STABLE = (n.bit_length() - 1 for n in (A, START, LIMIT, STABLE))


@block
def picker(
    machine: Machine, number: int, io: Bundle, run: Bundle, total: Sig, pick: Bundle
) -> Logic:
    """Over a pass, the first of the least stable patterns, or of the most stable wrong ones."""
    own_class, seen = 1 if machine.units == 1 else number, run.seen
    stability, better = like(pick.stability), bit()

    @always_comb
    def orient() -> None:
        stability.next = total if seen.label == own_class else -total

    @always_comb
    def for_margin() -> None:
        better.next = not pick.found or stability < pick.stability

    @always_comb
    def for_count() -> None:
        better.next = stability <= 0 and (not pick.found or stability > pick.stability)

    @always(io.clk.posedge)
    def keep() -> None:
        if run.rewind:
            pick.found.next = False
        elif seen.valid and better:
            pick.found.next = True
            pick.stability.next = stability
            pick.number.next = seen.number

    return orient, for_margin if machine.goal == "margin" else for_count, keep


@block
def maxover_program(machine: Machine, io: Bundle, run: Bundle) -> Logic:
    unit, peek, state = run.access.unit, run.peek, Signal(State.IDLE)
    sum_bits, shift = machine.sum_format.bits, machine.gain.numerator.bit_length() - 1
    last_unit = machine.units - 1
    # These are all in the format of a weight times a weight.
    move = move_signals(machine)
    n, h, length = like(move.pattern_length), signed(sum_bits + 1 + shift), like(move.length)
    lengths = [like(length) for _ in range(machine.units)]
    a_h, shifts = signed(len(h) + BY_A), (BY_A, BY_START - 1, BY_START + 1, BY_LIMIT, BY_STABLE)
    a_n, shortest, longest, limit, enough = (word(len(n) + by) for by in shifts)
    numerator = word((a_n.max - h.min).bit_length())
    denominator = word((length.max - a_h.min).bit_length())

    order = cursor_signals(run.feed.number)
    totals = [signed(sum_bits) for _ in lengths]
    *picks, pick = (
        Bundle(found=bit(), stability=signed(sum_bits + 1), number=like(peek.number))
        for _ in range(machine.units + 1)
    )
    divide, dividing, quotient = bit(), bit(), word(G_FRAC)
    too_long, too_short, stable, hopeless, stepped, gave_up, starting = (bit() for _ in range(7))

    @always_comb
    def steer() -> None:
        run.feed.valid.next = order.valid
        run.feed.number.next = order.number
        run.feed.learn.next = False
        order.ready.next = run.feed.ready
        run.rewind.next = order.start
        run.epoch_over.next = state == State.NEXT and unit == last_unit and not starting
        run.learned.next = not (stepped or gave_up)

    @always(io.clk.posedge)
    def weigh() -> None:
        if move.done:
            lengths[unit].next = move.length
        length.next = lengths[unit]
        h.next = pick.stability << shift
        numerator.next = a_n - h
        denominator.next = length - a_h
        stable.next = not pick.found or h >= enough
        hopeless.next = h <= 0 and length >= limit

    @always_comb
    def measure() -> None:
        too_long.next = move.length >= longest
        too_short.next = move.length < shortest

    @always_seq(io.clk.posedge, io.rst)
    def sequence() -> None:
        move.start.next = False
        order.start.next = False
        divide.next = False
        run.finished.next = False
        if state == State.IDLE:
            starting.next = True
            n.next = 0
            if run.start:
                state.next = State.CLEAR

        # The start: the sum of all patterns, or the first if that is zero, brought to length.
        elif state == State.CLEAR:
            move.g.next = MINUS_ONE
            move.with_pattern.next = False
            move.start.next = True
            peek.number.next = 0
            state.next = State.GATHER
        elif state == State.GATHER:
            if move.done:
                if move.pattern_length > n:
                    n.next = move.pattern_length
                if move.with_pattern and peek.number + 1 == io.memory_count:
                    peek.number.next = 0
                    state.next = State.SIZE
                else:
                    if move.with_pattern:
                        peek.number.next = peek.number + 1
                    move.g.next = 0
                    move.with_pattern.next = True
                    move.start.next = True
        elif state == State.SIZE:
            move.g.next = MINUS_HALF if too_long else ONE
            move.with_pattern.next = move.length == 0
            if too_long or (too_short and not (move.clipped and move.g == ONE)):
                move.start.next = True
                state.next = State.RESIZE
            else:
                state.next = State.NEXT
        elif state == State.RESIZE:
            if move.done:
                state.next = State.SIZE

        # An epoch.
        elif state == State.PASS:
            stepped.next = False
            gave_up.next = False
            if run.idle and not (order.start or order.busy):
                state.next = State.FETCH
        elif state == State.FETCH:
            state.next = State.WEIGH
        elif state == State.WEIGH:
            state.next = State.DECIDE
        elif state == State.DECIDE:
            if stable or hopeless:
                gave_up.next = gave_up or not stable
                state.next = State.NEXT
            else:
                peek.number.next = pick.number
                divide.next = h < 0
                state.next = State.DIVIDE
        elif state == State.DIVIDE:
            if not (divide or dividing):
                move.g.next = quotient if h < 0 else 0
                move.with_pattern.next = True
                move.start.next = True
                stepped.next = True
                io.update_count.next = io.update_count + 1
                state.next = State.STEP
        elif state == State.STEP:
            if move.done:
                state.next = State.NEXT

        else:
            if unit != last_unit:
                unit.next = unit + 1
                state.next = State.CLEAR if starting else State.FETCH
            else:
                unit.next = 0
                starting.next = False
                if starting or (stepped and not run.last_epoch):
                    order.start.next = True
                    state.next = State.PASS
                else:
                    run.finished.next = True
                    state.next = State.IDLE

    return (
        steer,
        cursor(io, order),
        unpack(run.seen.sums, totals, sum_bits, signed=True),
        [picker(machine, i, io, run, totals[i], picks[i]) for i in range(machine.units)],
        [
            multiplexer(unit, [vars(p)[name] for p in picks], out)
            for name, out in vars(pick).items()
        ],
        weigh,
        measure,
        [
            shifter(n, by, multiple)
            for by, multiple in zip(shifts, (a_n, shortest, longest, limit, enough), strict=True)
        ],
        shifter(h, BY_A, a_h),
        divider(io.clk, io.rst, divide, numerator, denominator, quotient, dividing),
        sequence,
        maxover_mover(machine, io, run, move),
    )


def maxover_facts(machine: Machine) -> dict[str, str]:
    goal = "the largest margin" if machine.goal == "margin" else "the most correct samples"
    return {
        "rule": f"maxover, for {goal}",
        "learning": "only in a training run, which starts afresh; sample_learn is ignored",
        "update": "",
    }
