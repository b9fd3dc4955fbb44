"""Pipeline registers."""

from itertools import pairwise

from myhdl import always, always_seq, block

from mark1_hdl.parts.signals import Clock, Logic, Sig, like
from mark1_hdl.parts.wiring import wire


@block
def register(clk: Sig, enable: Sig, d: Sig, q: Sig) -> Logic:
    @always(clk.posedge)
    def load() -> None:
        if enable:
            q.next = d

    return load


@block
def delay(clock: Clock, d: Sig, q: Sig, stages: int) -> Logic:
    """Data, `stages` steps of the pipeline later. It needs no reset."""
    if stages == 0:
        return wire(d, q)
    stage = [d, *(like(q) for _ in range(stages - 1)), q]
    return [register(clock.clk, clock.advance, a, b) for a, b in pairwise(stage)]


@block
def flag(clock: Clock, d: Sig, q: Sig, flush: Sig | None) -> Logic:
    @always_seq(clock.clk.posedge, clock.rst)
    def load() -> None:
        if clock.advance:
            q.next = d

    if flush is None:
        return load

    @always_seq(clock.clk.posedge, clock.rst)
    def load_or_drop() -> None:
        if clock.advance:
            q.next = d and not flush

    return load_or_drop


@block
def flag_delay(clock: Clock, d: Sig, q: Sig, stages: int, flush: Sig | None = None) -> Logic:
    """A valid flag, `stages` steps later. Reset and `flush` clear every stage."""
    if stages == 0:
        return wire(d, q)
    stage = [d, *(like(q) for _ in range(stages - 1)), q]
    return [flag(clock, a, b, flush) for a, b in pairwise(stage)]
