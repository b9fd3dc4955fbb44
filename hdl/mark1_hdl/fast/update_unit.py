"""The update unit of core/update_unit.py, shaped for 4-input LUTs."""

from myhdl import always_comb, concat

from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Bit, Clock, Logic, Signed, bit, like, local, signed, word
from mark1_hdl.parts.wiring import wire


@module
def update_unit(
    enable: Bit,
    weight: Signed,
    step: Signed,
    up: Bit,
    down: Bit,
    updated: Signed,
    saturated: Bit,
    clock: Clock | None = None,
    step_frac: int = 0,
) -> Logic:
    """The update unit: moves one weight one step up or down, and saturates where it would wrap.

    It gives the results of `weight + step` or `weight - step`, limited to the weight's range, in a
    third of the LUTs. It has one adder and no comparator:
    - To subtract, it adds ~step + 1. The 1 is the carry out of an extra bit below both operands.
    - With its sign bit flipped, a weight counts up from zero. So a total is out of range exactly
      if it has a bit set above the weight's.
    If the unit has a clock, `step`, `up` and `down` come one pipeline stage before `weight`.

    enable: 0 makes `updated` zero, so that a loaded value can be ORed in. Hold up and down low too
    weight: the weight before the update
    step: the rate times the input
    up: add the step
    down: subtract the step
    updated: the weight after the update
    saturated: the step was clipped at the end of the weight's range
    next_change: step, ~step or zero
    next_limit: the end of the range that the change points to
    left: the weight with its sign bit flipped, and the extra bit
    next_idle: not enabled. It forces the total out of range, and the limit is then zero
    right: the change, and the extra bit
    """
    lowest, highest = weight.min, weight.max - 1
    bits, step_bits = len(weight), len(step) - step_frac
    sign, past, end = bits - 1, bits + 1, max(bits, step_bits) + 2
    change, limit = signed(len(step)), like(weight, "")
    next_change, next_limit, next_idle = like(change), like(limit), bit()
    idle, subtract = local(bit()), local(bit())
    left, right, total = word(bits + 2), signed(step_bits + 1), word(end)

    @always_comb
    def prepare() -> None:
        next_change.next = (step if up else 0) | (~step if down else 0)
        next_idle.next = not enable

    @always_comb
    def find_limit() -> None:
        next_limit.next = 0 if not enable else lowest if next_change < 0 else highest

    @always_comb
    def widen() -> None:
        if sign > 0:
            left.next = concat(idle, not weight[sign], weight[sign:], True)
        else:
            left.next = concat(idle, not weight[sign], True)
        # A step that is still to be rounded has its half in the extra bit.
        right.next = change if step_frac else concat(change[step_bits:], subtract).signed()

    @always_comb
    def add() -> None:
        total.next = left + right

    @always_comb
    def inspect() -> None:
        saturated.next = total[end:past] != 0

    @always_comb
    def saturate() -> None:
        # In this order, a weight that is X because its RAM is not filled yet gives `limit`.
        if not saturated:
            updated.next = wrapped((total >> 1) ^ (1 << sign))
        else:
            updated.next = limit

    stages = ([next_change, next_limit], [change, limit]), ([next_idle, down], [idle, subtract])
    published = probes(
        enable=enable, weight=weight, step=step, up=up, down=down, step_frac=step_frac
    )
    results = probes(updated=updated, saturated=saturated, advance=clock and clock.advance)
    return (
        prepare,
        find_limit,
        [delay(clock, d, q, 1) if clock else wire(d, q) for d, q in stages],
        widen,
        add,
        inspect,
        saturate,
        published,
        results,
    )
