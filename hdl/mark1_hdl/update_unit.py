"""The weight-update unit: one weight, one step up or down, never wrapping."""

from myhdl import always_comb, block, concat

from mark1_hdl.parts.signals import Logic, Sig, like, signed, word


@block
def update_unit(
    enable: Sig, weight: Sig, step: Sig, up: Sig, down: Sig, moved: Sig, saturated: Sig
) -> Logic:
    """Combinational: `moved` is weight + step if `up`, weight - step if `down`, else weight.

    Past either end of the weight's range, `moved` stays at that end and `saturated` is high.
    Without `enable`, `up` and `down` must be low, and `moved` is zero, so that a store can OR in
    a loaded weight.

    It is shaped to need one carry chain and then one 4-input LUT a bit:
    - Minus step is ~step + 1. The 1 is the carry out of an extra bit below both operands.
    - With its sign bit flipped, a weight counts up from zero. Any bit above it in the total
      then means out of range, and one such bit is set in advance when there is no `enable`.
    """
    lowest, highest = weight.min, weight.max - 1
    bits, step_bits = len(weight), len(step)
    flip, past, end = 1 << bits - 1, bits + 1, max(bits, step_bits) + 2
    change, limit = signed(step_bits), like(weight)
    from_zero, wanted = word(bits), word(bits)
    left, right, total = word(bits + 2), signed(step_bits + 1), word(end)

    @always_comb
    def prepare() -> None:
        from_zero.next = weight[bits:] ^ flip
        change.next = step if up else ~step if down else 0

    @always_comb
    def widen() -> None:
        left.next = concat(not enable, from_zero, True)
        right.next = concat(change[step_bits:], down).signed()
        limit.next = 0 if not enable else lowest if change < 0 else highest

    @always_comb
    def add() -> None:
        total.next = left + right

    @always_comb
    def inspect() -> None:
        wanted.next = total[past:1] ^ flip
        saturated.next = total[end:past] != 0

    @always_comb
    def saturate() -> None:
        # In this order, a weight that is X because its RAM is not yet filled gives `limit`.
        if not saturated:
            moved.next = wanted.signed()
        else:
            moved.next = limit

    return prepare, widen, add, inspect, saturate
