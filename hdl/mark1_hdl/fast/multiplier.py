"""A multiplier in the shape of a DSP block, with its registers."""

from myhdl import always

from mark1_hdl.parts.module import module, probes, vendor_cell
from mark1_hdl.parts.signals import Clock, Logic, Signed, like


@module
def multiplier(clock: Clock, cell: str, weight: Signed, feature: Signed, product: Signed) -> Logic:
    """A multiplier with a register for each operand and one for the product, as in a DSP block.

    weight: a lane's weight
    feature: that lane's input
    product: their product, two clocks later
    """
    weight_held, feature_held = like(weight, ""), like(feature, "")

    @always(clock.clk.posedge)
    def multiply() -> None:
        if clock.advance:
            weight_held.next = weight
            feature_held.next = feature
            product.next = weight_held * feature_held

    return multiply, vendor_cell(cell), probes(weight=weight_held, feature=feature_held)
