"""A multiplier in the shape of a DSP block, with its registers."""

from myhdl import always_comb, block

from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module, probes, vendor_cell
from mark1_hdl.parts.signals import Clock, Logic, Signed, like


@module
def multiplier(clock: Clock, cell: str, weight: Signed, feature: Signed, product: Signed) -> Logic:
    """A multiplier with a register for each operand, as in a DSP block.

    weight: a lane's weight
    feature: that lane's input
    product: their product, one clock later
    """
    weight_held, feature_held = like(weight, ""), like(feature, "")

    @always_comb
    def multiply() -> None:
        product.next = weight_held * feature_held

    return (
        delay(clock, [weight, feature], [weight_held, feature_held], 1),
        multiply,
        vendor_cell(cell),
        probes(weight=weight_held, feature=feature_held),
    )


@block
def registered_multiplier(
    clock: Clock, cell: str, weight: Signed, feature: Signed, product: Signed
) -> Logic:
    """The product comes two clocks later, from a register outside the DSP."""
    multiplied = like(product, "")
    return multiplier(clock, cell, weight, feature, multiplied), delay(
        clock, multiplied, product, 1
    )
