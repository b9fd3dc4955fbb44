"""The weight-update unit: one weight, one step up or down, never wrapping."""

from myhdl import always_comb, block, concat

from mark1_hdl.parts.signals import Logic, Sig, signed, word


@block
def update_unit(weight: Sig, step: Sig, up: Sig, down: Sig, moved: Sig, saturated: Sig) -> Logic:
    """Combinational: `moved` is weight + step if `up`, weight - step if `down`, else weight."""
    lowest, highest = weight.min, weight.max - 1
    bits, step_bits = len(weight), len(step)
    wide = max(bits, step_bits) + 1
    past, end = bits + 1, wide + 1
    all_ones = (1 << end - bits) - 1

    # One adder does both: weight - step is weight + ~step + 1, and the 1 enters as a carry,
    # through an extra bit below both operands.
    change = signed(step_bits)
    left, right = signed(bits + 1), signed(step_bits + 1)
    wanted = signed(end)
    top = word(end - bits)

    @always_comb
    def direct() -> None:
        change.next = step if up else ~step if down else 0

    @always_comb
    def carry_in() -> None:
        left.next = concat(weight[bits:], True).signed()
        right.next = concat(change[step_bits:], down).signed()

    @always_comb
    def add() -> None:
        wanted.next = left + right

    @always_comb
    def inspect() -> None:
        top.next = wanted[end:bits]

    @always_comb
    def detect() -> None:
        saturated.next = top != 0 and top != all_ones

    @always_comb
    def saturate() -> None:
        moved.next = (
            wanted[past:1].signed() if not saturated else lowest if wanted[wide] else highest
        )

    return direct, carry_in, add, inspect, detect, saturate
