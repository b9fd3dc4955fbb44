"""The delays of the UP5K's DSP, the SB_MAC16. nextpnr treats all of its pins as registered.

The figures are nanoseconds at the slow corner, for the slowest bit, from Project IceStorm's
timings_up5k.txt. Each names the configurations in that file that it comes from.
"""

from collections.abc import Mapping
from itertools import product

from mark1_hdl.families.family import CellTiming

MULTIPLY = 9.050  # MUL_S_16X16_BYPASS, B to O
ADD = 5.263  # ADS_U_32P32_BYPASS, B to O
CLOCK_TO_OUTPUT = 2.120  # MUL_S_8X8_ALL_PIPELINE
MULTIPLY_SETUP = 6.504  # MAC_U_16X16_BYPASS, B: through the multiplier and the adder
ADD_SETUP = 2.761  # ACC_U_32P32_BYPASS, B
SETUP = 0.455  # the longest of any pin that goes straight to a register

# The file has no configuration with these paths, so they are differences of those that it has.
INPUT_REGISTER = 8.473 - 8.003  # MAC_U_8X8_IM_BYPASS less MAC_U_8X8_BYPASS, to CO
SUM_PARTIAL_PRODUCTS = MULTIPLY - 5.959  # less MUL_S_8X8_BYPASS
# MAC_U_16X16_BYPASS to CO, and what ADS_U_32P32_BYPASS takes longer to O than to CO.
ADD_TO_PRODUCT = 11.232 + (ADD - 4.098) - MULTIPLY

ADDER, ACCUMULATOR, PARTIAL_PRODUCT, PRODUCT = range(4)
"""The sources that each half of the output can select."""
PARTIAL_REGISTERS = "TOP_8x8_MULT_REG", "BOT_8x8_MULT_REG", "PIPELINE_16x16_MULT_REG1"
ADDER_CONTROLS = ["ADDSUBTOP", "ADDSUBBOT", "OLOADTOP", "OLOADBOT", "CI", "ACCUMCI", "SIGNEXTIN"]
REGISTER_CONTROLS = ["CE", "AHOLD", "BHOLD", "CHOLD", "DHOLD", "OHOLDTOP", "OHOLDBOT"]
REGISTER_CONTROLS += ["IRSTTOP", "IRSTBOT", "ORSTTOP", "ORSTBOT"]


def dsp_timing(parameters: Mapping[str, str]) -> CellTiming:
    """`parameters` are the cell's, in binary, as a netlist has them."""
    setting = {name: int(value, 2) for name, value in parameters.items()}
    bottom, top = setting["BOTOUTPUT_SELECT"], setting["TOPOUTPUT_SELECT"]
    timing = CellTiming(setup=_setup(setting, accumulates=ACCUMULATOR in (bottom, top)))
    for outputs, selected in (
        (_bits("O"), bottom),
        (_bits("O", first=16), top),
        (["CO", "ACCUMCO", "SIGNEXTOUT"], ADDER),
    ):
        from_clock, from_pins = _delays_to_output(setting, selected)
        if from_clock:
            timing.clock_to_output |= dict.fromkeys(outputs, max(from_clock))
        timing.through |= {(i, o): from_pins[i] for i, o in product(from_pins, outputs)}
    return timing


def _delays_to_output(
    setting: dict[str, int], selected: int
) -> tuple[list[float], dict[str, float]]:
    """The delays from the last register on each path, and from each pin with no register."""
    if selected == ACCUMULATOR:
        return [CLOCK_TO_OUTPUT], {}
    from_clock, from_pins, operands, adding = [], {}, {}, 0.0
    if selected == ADDER:
        from_clock.append(INPUT_REGISTER + ADD)  # the accumulator may be an operand
        from_pins = dict.fromkeys(ADDER_CONTROLS, ADD)
        operands, adding = dict.fromkeys("CD", ADD), ADD_TO_PRODUCT
        if 0 in (setting["TOPADDSUB_LOWERINPUT"], setting["BOTADDSUB_LOWERINPUT"]):
            operands |= dict.fromkeys("AB", ADD)  # they bypass the multiplier
    if setting["PIPELINE_16x16_MULT_REG2"] and selected != PARTIAL_PRODUCT:
        from_clock.append(CLOCK_TO_OUTPUT + adding)
    elif all(setting[name] for name in PARTIAL_REGISTERS):
        from_clock.append(CLOCK_TO_OUTPUT + SUM_PARTIAL_PRODUCTS + adding)
    else:
        operands |= dict.fromkeys("AB", MULTIPLY + adding)
    for port, delay in operands.items():
        if setting[f"{port}_REG"]:
            from_clock.append(INPUT_REGISTER + delay)
        else:
            from_pins |= dict.fromkeys(_bits(port), delay)
    return from_clock, from_pins


def _setup(setting: dict[str, int], accumulates: bool) -> dict[str, float]:
    """Paths from one of the DSP's registers to another take 7 ns at most, and limit no core."""
    setup = dict.fromkeys(REGISTER_CONTROLS, SETUP)
    if accumulates:
        setup |= dict.fromkeys([*ADDER_CONTROLS, *_bits("C"), *_bits("D")], ADD_SETUP)
    if accumulates or any(setting[r] for r in (*PARTIAL_REGISTERS, "PIPELINE_16x16_MULT_REG2")):
        setup |= dict.fromkeys(_bits("A") + _bits("B"), MULTIPLY_SETUP)
    for port in "ABCD":
        if setting[f"{port}_REG"]:
            setup |= dict.fromkeys(_bits(port), SETUP)
    return setup


def _bits(port: str, first: int = 0) -> list[str]:
    return [f"{port}_{bit}" for bit in range(first, first + 16)]
