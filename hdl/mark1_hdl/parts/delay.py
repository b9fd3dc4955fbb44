"""Pipeline registers. Each block takes a signal, or a list or a bundle of them."""

from myhdl import always, always_seq, block

from mark1_hdl.parts.signals import (
    Bit,
    Clock,
    Logic,
    Sig,
    Wires,
    bit,
    fixed,
    like,
    named_after,
    signals_in,
)
from mark1_hdl.parts.wiring import wire


@block
def register(clk: Bit, enable: Bit, d: Wires, q: Wires) -> Logic:
    sources, sinks = list(signals_in(d)), list(signals_in(q))

    @always(clk.posedge)
    def load() -> None:
        if enable:
            for i in range(len(sinks)):
                sinks[i].next = sources[i]

    return load


@block
def delay(clock: Clock, d: Wires, q: Wires, stages: int) -> Logic:
    """Data, `stages` clocks of the pipeline later. It needs no reset."""
    return register(clock.clk, clock.advance, *_chain(d, q, stages)) if stages else wire(d, q)


@block
def flag_delay(clock: Clock, d: Wires, q: Wires, stages: int, flush: Bit | None = None) -> Logic:
    """Valid flags, `stages` clocks later. Reset and `flush` clear every stage."""
    if not stages:
        return wire(d, q)
    sources, sinks = _chain(d, q, stages)
    drop = fixed(bit()) if flush is None else flush

    @always_seq(clock.clk.posedge, clock.rst)
    def load() -> None:
        if clock.advance:
            for i in range(len(sinks)):
                sinks[i].next = sources[i] and not drop

    return load


def _chain(d: Wires, q: Wires, stages: int) -> tuple[list[Sig], list[Sig]]:
    """The input and the output of each register. In Verilog, `x_d2` is `x` two clocks later."""
    sources, sinks = [], []
    for first, last in zip(signals_in(d), signals_in(q), strict=True):
        inner = [named_after(first, f"_d{stage}", like(last)) for stage in range(1, stages)]
        sources += [first, *inner]
        sinks += [*inner, last]
    return sources, sinks
