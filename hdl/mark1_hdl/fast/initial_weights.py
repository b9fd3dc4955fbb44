"""What the weight memories hold after reset. It is kept apart so that all units are one module."""

from collections.abc import Iterable, Sequence

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module
from mark1_hdl.parts.ram import rom
from mark1_hdl.parts.signals import Bit, Clock, Logic, Signed, Word, bit, fixed, like, signed, tied

Column = tuple[int, ...]
"""The contents of one weight memory, by row."""


def is_trained(machine: Machine) -> bool:
    return any(map(any, machine.init or ()))


def columns_of(weights: Sequence[int], lanes: int) -> list[Column]:
    """One for each lane. The last row is filled up with zeros."""
    padded = (*weights, *[0] * (-len(weights) % lanes))
    return [padded[lane::lanes] for lane in range(lanes)]


def columns_with_bias(vectors: Iterable[Sequence[int]], lanes: int) -> list[Column]:
    """For one vector after another: its lanes, and then its bias, which comes last in it."""
    return [
        column for *weights, bias in vectors for column in (*columns_of(weights, lanes), (bias,))
    ]


def initial_signals(columns: Sequence[Column], bits: int) -> list[Signed]:
    """A constant for each column that can be one. `initial_weights` drives the others."""
    model = signed(bits, "the weight after reset, for the row that is being restored")
    if not any(map(any, columns)):
        return [fixed(model) for _ in columns]
    return [like(model) if len(set(c)) > 1 else tied(model, c[0]) for c in columns]


@block
def restore(
    clock: Clock,
    columns: Sequence[Column],
    restoring: Bit,
    row: Word,
    stages: int,
    values: Sequence[Signed],
) -> Logic:
    """Each of `values` follows `row` by one clock and then `stages`, while `restoring`."""
    varying = [i for i, value in enumerate(values) if not (value.is_fixed or value.is_tied)]
    if not varying:
        return []
    tables, outputs = [columns[i] for i in varying], [values[i] for i in varying]
    return initial_weights(clock, tables, restoring, row, stages, outputs)


@module
def initial_weights(
    clock: Clock,
    columns: Sequence[Column],
    restoring: Bit,
    row: Word,
    stages: int,
    values: Sequence[Signed],
) -> Logic:
    """The weights after reset: a ROM for each weight memory that is a RAM.

    row: the row that is being restored
    values: one memory's weight for that row
    """
    read, fetched = bit(), [like(value, "") for value in values]

    @always_comb
    def enable() -> None:
        read.next = clock.advance and restoring

    return (
        enable,
        [rom(clock.clk, c, read, row, data) for c, data in zip(columns, fetched, strict=True)],
        delay(clock, fetched, values, stages),
    )
