"""A serial divider for fractions."""

from myhdl import always_comb, always_seq, block, concat

from mark1_hdl.parts.signals import Logic, Sig, below, bit, word


@block
def divider(
    clk: Sig, rst: Sig, start: Sig, numerator: Sig, denominator: Sig, quotient: Sig, busy: Sig
) -> Logic:
    """The bits below the binary point, one a clock, or all ones if there are any above it.

    The operands are unsigned, and the denominator stands still while `busy`.
    """
    bits = len(quotient)
    kept = bits - 1
    left, fits, too_large = below(bits + 1), bit(), bit()
    rest = word(len(denominator) + 1)

    @always_comb
    def compare() -> None:
        fits.next = rest >= denominator
        busy.next = left != 0

    @always_seq(clk.posedge, rst)
    def divide() -> None:
        if start:
            left.next = bits
            rest.next = numerator << 1
            too_large.next = numerator >= denominator
        elif busy:
            left.next = left - 1
            rest.next = (rest - denominator) << 1 if fits else rest << 1
            quotient.next = concat(quotient[kept:], fits or too_large)

    return compare, divide
