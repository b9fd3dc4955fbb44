"""The MULT18X18D with its operand registers, in a form that is right whatever shares its block.

Four multipliers share a block's CLK, CE and RST pins. Where their signals differ, nextpnr moves
some to other pins, and corrects only the parameters that a cell states. So all are stated. The
product register is not used: nextpnr cannot configure its enable, so it could obey a neighbour's.
The enable is on CE3, which leaves CE0 to a neighbour that depends on it.
"""

from mark1_hdl.families.ecp5.pins import pins

OPERAND_BITS, PRODUCT_BITS = 18, 36

MULTIPLIER = f"""\
wire signed [{OPERAND_BITS - 1}:0] a = $weight;
wire signed [{OPERAND_BITS - 1}:0] b = $feature;
wire signed [{PRODUCT_BITS - 1}:0] p;
assign $product = p;

MULT18X18D #(
    .REG_INPUTA_CLK("CLK0"), .REG_INPUTA_CE("CE3"), .REG_INPUTA_RST("RST0"),
    .REG_INPUTB_CLK("CLK0"), .REG_INPUTB_CE("CE3"), .REG_INPUTB_RST("RST0")
) dsp (
    .CLK0($clk), .CE3($advance), .RST0(1'b0),
{pins("A", "a", OPERAND_BITS)}
{pins("B", "b", OPERAND_BITS)}
{pins("P", "p", PRODUCT_BITS)}
    .SIGNEDA(1'b1), .SIGNEDB(1'b1), .SOURCEA(1'b0), .SOURCEB(1'b0)
);"""
