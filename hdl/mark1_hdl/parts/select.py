"""A multiplexer for an index that stands still, cut into stages so that it is never slow."""

from collections.abc import Sequence

from myhdl import always_comb, block

from mark1_hdl.parts.delay import register
from mark1_hdl.parts.signals import Logic, Sig, index_bits, like, word
from mark1_hdl.parts.wiring import field, wire

STAGE_BITS = 3


def select_clocks(options: int) -> int:
    return (index_bits(options) - 1) // STAGE_BITS


@block
def multiplexer(index: Sig, options: Sequence[Sig], chosen: Sig) -> Logic:
    """`chosen` is `options[index]`. Past the end it is the last option, which costs no logic."""
    if len(options) == 1:
        return wire(options[0], chosen)
    choices = [like(chosen) for _ in range(1 << len(index))]

    @always_comb
    def choose() -> None:
        chosen.next = choices[index]

    return [wire(options[min(i, len(options) - 1)], c) for i, c in enumerate(choices)], choose


@block
def select(clk: Sig, enable: Sig, index: Sig, options: Sequence[Sig], chosen: Sig) -> Logic:
    """`chosen` is `options[index]` after `select_clocks` clocks of `enable`."""
    if len(index) <= STAGE_BITS:
        return multiplexer(index, options, chosen)
    size = 1 << STAGE_BITS
    groups = [options[i : i + size] for i in range(0, len(options), size)]
    low, high = word(STAGE_BITS), word(len(index) - STAGE_BITS)
    picked, held = [like(chosen) for _ in groups], [like(chosen) for _ in groups]
    return (
        field(index, 0, STAGE_BITS, low),
        field(index, STAGE_BITS, len(index), high),
        [multiplexer(low, group, one) for group, one in zip(groups, picked, strict=True)],
        [register(clk, enable, d, q) for d, q in zip(picked, held, strict=True)],
        select(clk, enable, high, held, chosen),
    )
