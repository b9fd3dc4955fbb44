"""From a sample's gap and label to its update and rate. Every hinge core has this block."""

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.parts.module import probes
from mark1_hdl.parts.signals import Clock, Logic, bit, fixed, signals_in
from mark1_hdl.parts.wiring import wire
from mark1_hdl.rules.hinge.balancer import balancer
from mark1_hdl.rules.hinge.gap import Gap
from mark1_hdl.rules.hinge.rate_control import RateState, rate_control
from mark1_hdl.rules.hinge.run_counter import run_counter
from mark1_hdl.rules.hinge.settings import HingeDeciding, hinge_of


@block
def update_control(clock: Clock, machine: Machine, deciding: HingeDeciding, gap: Gap) -> Logic:
    """Drives `deciding.wrong` at once, and `deciding.shift` two clocks later. It holds all the
    rule's registers."""
    rule, shown = hinge_of(machine), deciding.registers.values
    rate_state = RateState(rule.registers)
    exhausted = bit("1: the sample's label has had all the updates that a run may have")
    due = bit("the sample learns, and violates the margin")
    allowed = bit("1: the sample may update") if rule.balance else fixed(bit(), True)

    @always_comb
    def check_margin() -> None:
        due.next = deciding.learn and gap.violates and not exhausted

    @always_comb
    def decide() -> None:
        deciding.wrong.next = due and allowed

    return (
        run_counter(clock, deciding, rate_state.last_label, rate_state.repeats, exhausted),
        check_margin,
        balancer(clock, rule.shares(machine), deciding, due, rate_state.credit, allowed)
        if rule.balance
        else [],
        decide,
        rate_control(clock, rule.most_shift(machine), deciding, gap, rate_state),
        wire(list(signals_in(rate_state))[: len(shown)], shown),
        probes(gap=gap, rate_state=rate_state),
    )
