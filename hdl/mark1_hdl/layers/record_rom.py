"""A ROM whose rows each hold several numbers, such as one association unit's wiring."""

from collections.abc import Sequence

from myhdl import block

from mark1_hdl.parts.ram import RomStyle, rom
from mark1_hdl.parts.signals import Bit, Logic, Sig, Signed, Word, word
from mark1_hdl.parts.wiring import fields


@block
def record_rom(
    clk: Bit,
    rows: Sequence[Sequence[int]],
    read: Bit,
    row: Word,
    outputs: Sequence[Sig],
    style: RomStyle = None,
) -> Logic:
    """A row has a number for each of `outputs`. One that is a constant takes no room."""
    entries, spans, low = [0] * len(rows), [], 0
    for output, column in zip(outputs, zip(*rows, strict=True), strict=True):
        if not output.is_fixed:
            for number, value in enumerate(column):
                entries[number] |= value % (1 << len(output)) << low
            spans.append((output, (low, low := low + len(output))))
    entry = word(low, "the unit's wiring")
    return (
        rom(clk, tuple(entries), read, row, entry, style),
        [fields(entry, [output], [span], isinstance(output, Signed)) for output, span in spans],
    )
