"""The logic that every bus needs: the sample queue, the registers and the interrupt."""

from myhdl import always, always_comb, always_seq, block

from mark1_golden import Machine
from mark1_hdl.buses.commands import commands
from mark1_hdl.buses.layout import padded_bits
from mark1_hdl.buses.register_file import Causes, Fields, RegisterAccess, register_file
from mark1_hdl.buses.sample_queue import Intake, sample_queue
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import (
    Bit,
    Bundle,
    Logic,
    Word,
    bit,
    named_after,
    output,
    signed,
    word,
)
from mark1_hdl.parts.wiring import pack, split, unpack, wire
from mark1_hdl.ports import Clocked, CorePorts, Results


class BusPorts(Clocked):
    """Every bus has an interrupt line, which it declares as its last port."""

    irq: Bit


def interrupt_line() -> Bit:
    return output(bit("high while an enabled event is set"))


@block
def event_count(core: CorePorts, event: Bit, count: Word) -> Logic:
    happened = named_after(event, "_d1", bit())

    @always_seq(core.clk.posedge, core.rst)
    def add() -> None:
        happened.next = event
        if happened:
            count.next = count + 1

    return add


@block
def interrupt(machine: Machine, core: CorePorts, csr: Fields, cause: Causes, irq: Bit) -> Logic:
    # One update cannot wrap this many low bits of the count, so they show every change of it.
    bits = min((machine.units * (machine.lane_count + 1)).bit_length(), len(core.saturation_count))
    earlier_saturations = word(bits)

    @always_seq(core.clk.posedge, core.rst)
    def watch() -> None:
        earlier_saturations.next = core.saturation_count[bits:]
        cause.saturated.next = earlier_saturations != core.saturation_count[bits:]
        irq.next = (
            (csr.done and csr.on_done)
            or (csr.dropped and csr.on_dropped)
            or (csr.saturated and csr.on_saturated)
            or (csr.refused and csr.on_refused)
        )

    return watch


@block
def result_in_bytes(machine: Machine, result: Results, packed: Word) -> Logic:
    form = machine.result_format
    class_byte, updated_byte = word(8), word(8)
    sums = [signed(padded_bits(form)) for _ in range(machine.units)]
    return (
        wire([result.class_, result.updated], [class_byte, updated_byte]),
        unpack(result.sums, sums, form.bits, signed=True),
        pack([class_byte, updated_byte, *sums], packed),
    )


@module
def peripheral(
    machine: Machine,
    io: BusPorts,
    core: CorePorts,
    intake: Intake,
    access: RegisterAccess,
    own: Bundle | None = None,
) -> Logic:
    """What every bus shares: the sample queue, the registers, the commands and the interrupt.

    core_rst: resets the core: `rst`, or a write to the RESET register
    """
    csr, cause = Fields(machine, core, own), Causes(intake.dropped)
    drained = bit("the core has every sample that came before the command")
    shows_gap = not (csr.gap.is_fixed or core.result.gap.is_fixed)
    can_lag = machine.learns and not intake.delayed.is_fixed
    learning = bit("LEARNING as it was when the bus took the data") if can_lag else csr.learning

    @always_comb
    def reset() -> None:
        core.rst.next = io.rst or csr.reset

    @always(io.clk.posedge)
    def follow_learning() -> None:
        if not intake.delayed:
            learning.next = csr.learning

    return (
        reset,
        follow_learning if can_lag else [],
        sample_queue(machine, io.rst, core, intake, learning, csr.busy, drained),
        register_file(machine, io.rst, core, access, csr, cause),
        [] if csr.command.is_fixed else commands(machine, core, csr, cause, drained),
        split(core.result.gap, csr.halves("gap")) if shows_gap else [],
        wire(csr.busy, intake.busy),
        event_count(core, intake.commit, csr.sample_count),
        event_count(core, intake.dropped, csr.dropped_count),
        event_count(core, intake.bad_label, csr.bad_label_count),
        interrupt(machine, core, csr, cause, io.irq),
        probes(csr=csr, learning=learning),
    )
