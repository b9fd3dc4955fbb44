"""The hinge rule, one sum at a time.

Of a sample's sums it keeps only the largest, and the top bits of the rival's.
"""

from myhdl import always, always_comb, block

from mark1_golden import Machine
from mark1_hdl.core.comparator import comparator
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import (
    Bit,
    Clock,
    Logic,
    Signed,
    Word,
    below,
    bit,
    fixed,
    like,
    signed,
)
from mark1_hdl.parts.wiring import wire
from mark1_hdl.ports import CorePorts
from mark1_hdl.rules.hinge.gap import Gap, gap_comparator
from mark1_hdl.rules.hinge.rival_draw import noisy_signal, noisy_sum
from mark1_hdl.rules.hinge.settings import HingeDeciding, hinge_of
from mark1_hdl.rules.hinge.update_control import update_control
from mark1_hdl.serial.control import Control, Decision
from mark1_hdl.serial.maximum import running_maximum
from mark1_hdl.serial.step import Input


@module
def hinge_rule(
    machine: Machine, io: CorePorts, control: Control, x: Input, total: Signed, decision: Decision
) -> Logic:
    """The hinge rule: finds the answer, the gap and a rival as the sums come, and then decides
    whether the sample updates, and at what rate.

    total: the unit's sum
    """
    clock, gap, deciding = Clock(io.clk, io.rst), Gap(), HingeDeciding(machine)
    clock.advance = fixed(clock.advance, True)  # There is no pipeline to stall.
    deciding.taken, deciding.label, deciding.learn = control.deciding, control.label, control.learn
    deciding.wrong, deciding.shift = decision.update_pair, decision.shift
    deciding.registers = decision.registers
    size = below(1 if x.is_one.is_fixed else 3, "how often the sample's size halves its steps")

    @always_comb
    def add_shifts() -> None:
        deciding.input_shift.next = size + io.rate_shift

    return (
        _several_units(machine, io, control, total, decision.rival, gap)
        if machine.units > 1
        else _one_unit(machine, io, control, total, gap),
        [] if size.is_fixed else sample_size(machine, io.clk, control, x, size),
        []
        if deciding.untaught.is_fixed
        else _untaught_label(machine, io.clk, control, total, deciding.untaught),
        add_shifts,
        update_control(clock, machine, deciding, gap),
        probes(deciding=deciding, size=size),
    )


@block
def _one_unit(machine: Machine, io: CorePorts, control: Control, total: Signed, gap: Gap) -> Logic:
    fires, negate = bit(), bit()

    @always_comb
    def orient() -> None:
        """For class 0, the gap is minus the sum."""
        negate.next = not control.is_label

    return (
        comparator(machine, total, control.is_label, fires, bit()),
        wire(fires, io.result.class_),
        orient,
        gap_comparator(hinge_of(machine).margin_on(machine), total, negate, gap),
    )


@block
def _several_units(
    machine: Machine, io: CorePorts, control: Control, total: Signed, rival: Word, gap: Gap
) -> Logic:
    rule, noisy, found = hinge_of(machine), noisy_signal(machine), Gap()
    lead = signed(len(total) + 1, "the largest earlier sum, minus this one")
    is_other, everyone = bit("this is not the label's unit"), fixed(bit(), True)

    @always_comb
    def exclude_label() -> None:
        is_other.next = not control.is_label

    @always(io.clk.posedge)
    def narrow_gap() -> None:
        """The label's sum meets the largest before it, and then stands for the largest against each
        later one. If it is not the largest, the gap is already known to be zero or negative."""
        if control.taking:
            gap.wrong.next = False
            gap.near.next = False
            gap.violates.next = False
        elif control.comparing and control.unit != 0 and control.unit >= control.label:
            gap.wrong.next = gap.wrong or found.wrong
            gap.near.next = gap.near or found.near
            gap.violates.next = gap.violates or found.violates

    return (
        running_maximum(io.clk, control, everyone, total, io.result.class_, lead),
        gap_comparator(rule.margin_on(machine), lead, control.is_label, found),
        narrow_gap,
        noisy_sum(rule.draw_on(machine), total, noisy),
        exclude_label,
        running_maximum(io.clk, control, is_other, noisy, rival),
    )


@block
def _untaught_label(
    machine: Machine, clk: Bit, control: Control, total: Signed, untaught: Bit
) -> Logic:
    first_spare, lowest = machine.units - machine.rule.spare_classes, total.min

    @always(clk.posedge)
    def find_untaught() -> None:
        if control.comparing and control.is_label:
            untaught.next = control.unit >= first_spare and total == lowest

    return find_untaught


@module
def sample_size(machine: Machine, clk: Bit, control: Control, x: Input, size: Word) -> Logic:
    """The size of a sample, by its largest input. A large sample takes smaller steps.

    size: how often to halve the sample's steps: 0, 1 or 2
    """
    large_bit = hinge_of(machine).large_bit(machine)
    top = like(x.value, "the input, in multiples of the size that halves the steps")

    @always_comb
    def scale() -> None:
        top.next = x.value >> large_bit

    @always(clk.posedge)
    def measure() -> None:
        if control.taking:
            size.next = 0
        elif control.summing and not x.is_one and top != 0 and top != -1:
            size.next = 1 if (top == 1 or top == -2) and size != 2 else 2

    return scale, measure
