"""One neuron: its weights, accumulator, comparator and update units."""

from collections.abc import Sequence

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.accumulator import accumulator
from mark1_hdl.comparator import comparator
from mark1_hdl.parts.delay import delay, register
from mark1_hdl.parts.signals import Bundle, Clock, Logic, Sig, bit, like, signed
from mark1_hdl.parts.wiring import constant, wire
from mark1_hdl.schedule import Schedule
from mark1_hdl.update_unit import update_unit
from mark1_hdl.weight_store import weight_register, weight_store


def unit_signals(machine: Machine) -> Bundle:
    """What a unit shows the rest of the core. Lists run over the lanes, and then the bias.

    A rule that keeps vectors of its own drives `kept` and `count`, in step with `weights`.
    """
    slots = range(machine.lane_count + 1)
    return Bundle(
        total=signed(machine.sum_format.bits),
        fires=bit(),
        wrong=bit(),
        up=bit(),
        down=bit(),
        moved=[signed(machine.weight_format.bits) for _ in slots],
        kept=[signed(machine.storage.format.bits) for _ in slots if machine.storage.vectors],
        count=signed(machine.count_bits + 1),
        weights=[signed(machine.weight_format.bits) for _ in slots],
        written=[signed(machine.weight_format.bits) for _ in slots],
        saturated=[bit() for _ in slots],
        load=[bit() for _ in slots],
    )


@block
def direction(clock: Clock, schedule: Schedule, flow: Bundle, needed: Sig, move: Sig) -> Logic:
    """Holds a verdict until the sample comes round for its update, and gives it only then."""
    held, due = bit(), bit()

    @always_comb
    def gate() -> None:
        due.next = held and flow.write.due

    return (
        register(clock.clk, flow.judged.taken, needed, held)
        if schedule.buffered
        else wire(needed, held),
        gate,
        delay(clock, due, move, int(schedule.buffered)),
    )


@block
def either(learning: Sig, working: Sig, kept: Sig, operand: Sig) -> Logic:
    @always_comb
    def choose() -> None:
        operand.next = working if learning else kept

    return choose


@block
def operands(
    clock: Clock, schedule: Schedule, learning: Sig, unit: Bundle, weights: Sequence[Sig], bias: Sig
) -> Logic:
    """A sample that learns meets the working weights, and any other meets the rule's own."""
    fetched_bias = like(bias)
    choices = zip(unit.weights, unit.kept, [*weights, fetched_bias], strict=True)
    return (
        [either(learning, *choice) for choice in choices],
        delay(clock, fetched_bias, bias, schedule.sum_stages - schedule.total_stages),
    )


@block
def output_unit(
    clock: Clock,
    machine: Machine,
    schedule: Schedule,
    number: int,
    flow: Bundle,
    features: Sequence[Sig],
    steps: Sequence[Sig],
    loaded: Sig,
    unit: Bundle,
) -> Logic:
    """Unit `number`, which learns its own class against the rest."""
    own_class = 1 if machine.units == 1 else number
    lanes, judged, write = machine.lane_count, flow.judged, flow.write
    *weights, bias = unit.weights
    old = [like(bias) for _ in weights]
    moved, up, down, learns = unit.moved, unit.up, unit.down, machine.learns_from_stream
    should_fire, too_low, too_high = bit(), bit(), bit()
    bias_up, bias_down = bit(), bit()

    *initial, initial_bias = machine.initial_weights[number]
    initial += [0] * (-len(initial) % lanes)
    raw_rate = machine.weight_format.raw(machine.rate)
    bias_step = (
        steps[-1] if machine.has_rate_shift else constant(raw_rate, raw_rate.bit_length() + 1)
    )

    @always_comb
    def read_label() -> None:
        should_fire.next = judged.label == own_class

    @always_comb
    def report() -> None:
        unit.wrong.next = learns and judged.learn and (too_low or too_high)

    @always_comb
    def once_a_sample() -> None:
        bias_up.next = up and write.first
        bias_down.next = down and write.first

    *summed, summed_bias = [like(kept) for kept in unit.kept] or unit.weights
    logic: list[Logic] = [
        operands(clock, schedule, flow.learning, unit, summed, summed_bias) if unit.kept else [],
        accumulator(
            clock, machine, schedule, summed, features, summed_bias, flow.adding, unit.total
        ),
        read_label,
        comparator(machine, unit.total, should_fire, unit.fires, too_low, too_high),
        report,
        direction(clock, schedule, flow, too_low, up),
        direction(clock, schedule, flow, too_high, down),
    ]
    for i in range(lanes):
        logic += [
            update_unit(write.update, old[i], steps[i], up, down, moved[i], unit.saturated[i]),
            weight_store(
                clock, schedule, tuple(initial[i::lanes]), flow.read_row, write,
                moved[i], unit.load[i], loaded, weights[i], old[i], unit.written[i],
            ),
        ]  # fmt: skip
    return (
        logic,
        once_a_sample,
        update_unit(
            write.update, bias, bias_step, bias_up, bias_down, moved[-1], unit.saturated[-1]
        ),
        weight_register(clock, initial_bias, write.update, moved[-1], unit.load[-1], loaded, bias),
        wire(bias, unit.written[-1]),
    )
