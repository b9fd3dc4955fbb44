"""The accumulator: total = sum(weight * input). The bias is a weight whose input is always 1."""

from collections.abc import Sequence

from myhdl import always_comb

from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import Logic, Signed, like


@module
def accumulator(
    weights: Sequence[Signed], inputs: Sequence[Signed], total: Signed, so_far: Signed | int = 0
) -> Logic:
    """The accumulator: multiplies each input by its weight, and adds up the products.

    weights: a weight, or the bias
    inputs: what that weight multiplies; for the bias, always 1
    so_far: the sum of the sample's earlier products, if they come a few at a time
    total: the weighted sum, wide enough that it cannot overflow
    """
    products = [like(total, "") for _ in weights]  # as wide as the total

    @always_comb
    def multiply() -> None:
        for i in range(len(products)):
            products[i].next = weights[i] * inputs[i]

    @always_comb
    def add() -> None:
        total.next = sum(products, so_far)

    return multiply, add, probes(products=products)  # Probes name signals for the proofs.
