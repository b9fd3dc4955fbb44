"""The threshold comparator: does the unit fire, and which way should its weights move?"""

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.parts.signals import Logic, Sig, bit, word


@block
def at_least(value: Sig, limit: int, reached: Sig) -> Logic:
    """`reached` is `value >= limit`, for a signed value and any constant."""
    bits = len(value)
    sign = bits - 1

    @always_comb
    def not_negative() -> None:
        reached.next = not value[sign]

    @always_comb
    def positive() -> None:
        reached.next = not value[sign] and value != 0

    if limit in (0, 1):
        return positive if limit else not_negative

    # MyHDL writes a large constant as unsigned, so both sides are lifted to be unsigned.
    lifted, lift = word(bits + 1), 1 << sign
    lifted_limit = min(max(limit + lift, 0), 2 * lift)

    @always_comb
    def flip_sign() -> None:
        lifted.next = value[bits:] ^ lift

    @always_comb
    def compare() -> None:
        reached.next = lifted >= lifted_limit

    return flip_sign, compare


@block
def comparator(
    machine: Machine, total: Sig, should_fire: Sig, fires: Sig, up: Sig, down: Sig
) -> Logic:
    """Combinational. `up` and `down` are the error d - y: +1, -1, or neither when it is 0."""
    threshold = firing_threshold(machine)
    high_enough, too_high = bit(), bit()
    margin = machine.margin

    @always_comb
    def judge() -> None:
        up.next = should_fire and not high_enough
        down.next = not should_fire and too_high

    return (
        at_least(total, threshold, fires),
        at_least(total, threshold if margin is None else margin + 1, high_enough),
        at_least(total, threshold if margin is None else -margin, too_high),
        judge,
    )


def firing_threshold(machine: Machine) -> int:
    """The lowest raw sum that fires."""
    return 0 if machine.fire == "ge" else 1
