"""The address layer: turns a sample's sensor values into one address for each table."""

from collections.abc import Sequence
from typing import NamedTuple

from myhdl import always_comb, always_seq, block

from mark1_golden import Tables
from mark1_hdl.layers.circuit import Cost, LayerCircuit
from mark1_hdl.layers.front import front
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.delay import delay, flag_delay, register
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.select import choose
from mark1_hdl.parts.signals import (
    Bit,
    Clock,
    Logic,
    Word,
    below,
    between,
    bit,
    bundle_like,
    fixed,
    like,
    word,
)
from mark1_hdl.parts.wiring import pack, unpack
from mark1_hdl.ports import CorePorts

LUTS_PER_COMPARISON = 6


class Comparison(NamedTuple):
    """Of one lane of one beat at the sample port."""

    column: int
    lane: int
    threshold: int


def _address_bits(circuit: LayerCircuit[Tables]) -> list[Comparison]:
    """Table after table, and in each from the lowest bit up."""
    tables = circuit.layer
    return [
        Comparison(*divmod(sensor, circuit.lanes_in), threshold)
        for sensors, thresholds in zip(tables.wiring, tables.thresholds, strict=True)
        for sensor, threshold in zip(sensors[::-1], thresholds[::-1], strict=True)
    ]


@block
def comparators(
    circuit: LayerCircuit[Tables],
    data: Word,
    tests: Sequence[tuple[int, int]],
    results: Sequence[Bit],
) -> Logic:
    """Each of `tests` is a lane and a threshold."""
    x, above = circuit.layer.format, list(results)
    values = [between(x.lowest, x.highest) for _ in range(circuit.lanes_in)]
    compared = [values[lane] for lane, _ in tests]
    thresholds = tuple(threshold for _, threshold in tests)

    @always_comb
    def compare() -> None:
        for i in range(len(above)):
            above[i].next = compared[i] > thresholds[i]

    return unpack(data, values, x.bits, x.signed), compare


@module
def catcher(
    clk: Bit,
    circuit: LayerCircuit[Tables],
    data: Word,
    column: Word,
    has_room: Bit,
    rows: Sequence[Word],
) -> Logic:
    """Compares each beat as it passes and keeps only the outcomes, so no sample is stored.

    Beats share a comparator where lane and threshold are the same, and tables share a flip-flop
    where the beat is the same too. A flip-flop follows its comparator until its beat is taken.

    data: the beat on offer
    column: that beat's number in its sample
    has_room: 0: the last sample's addresses are still needed
    rows: the addresses of the tables that are read in one clock, the first lowest
    """
    wanted, width = _address_bits(circuit), len(rows[0])
    by_column: dict[int, list[Comparison]] = {}
    for comparison in sorted(set(wanted)):
        by_column.setdefault(comparison.column, []).append(comparison)
    columns, tests = tuple(by_column), sorted({(c.lane, c.threshold) for c in wanted})
    above, caught = [bit() for _ in tests], [bit() for _ in set(wanted)]
    result_of = dict(zip(tests, above, strict=True))
    flip_flop_of = dict(zip(sorted(set(wanted)), caught, strict=True))
    enables = [bit() for _ in columns]
    outcomes = [flip_flop_of[comparison] for comparison in wanted]
    outcomes += [fixed(bit())] * (-len(wanted) % width)

    @always_comb
    def decode_column() -> None:
        """Only a sample's first beat can find no room."""
        for i in range(len(enables)):
            enables[i].next = column == columns[i] and (columns[i] > 0 or has_room)

    return (
        comparators(circuit, data, tests, above),
        decode_column,
        [
            register(
                clk,
                enable,
                [result_of[c.lane, c.threshold] for c in group],
                [flip_flop_of[c] for c in group],
            )
            for enable, group in zip(enables, by_column.values(), strict=True)
        ],
        [pack(outcomes[i * width : (i + 1) * width], row) for i, row in enumerate(rows)],
    )


@module
def address_layer(circuit: LayerCircuit[Tables], io: CorePorts, core: CorePorts) -> Logic:
    """The address layer: compares a sample's values with fixed thresholds. A few outcomes side by
    side are one table's address, and the core sees nothing but the addresses.

    It holds those of two samples: one is caught while the other is sent to the core.
    """
    clock, sample, out = Clock(io.clk, io.rst), io.sample, core.sample
    column, last_column = below(circuit.beats_in, "the entering beat's number"), bit()
    row, last_row = below(circuit.beats_out, "the beat that is sent next"), bit()
    full, sending = bit("a whole sample is caught"), bit("a sample is being sent")
    taken, sent, can_copy, has_room, drained = (bit() for _ in range(5))
    caught = [word(len(out.data)) for _ in range(circuit.beats_out)]
    held, chosen = [like(beat) for beat in caught], like(out.data, "")
    caught_tags, held_tags = bundle_like(sample.tags), bundle_like(sample.tags)

    @always_comb
    def stall() -> None:
        clock.advance.next = out.ready or not out.valid
        taken.next = sample.valid and sample.ready
        drained.next = not (full or sending or out.valid)

    @always_comb
    def send() -> None:
        sent.next = sending and clock.advance
        can_copy.next = not sending or (last_row and clock.advance)

    @always_comb
    def offer_room() -> None:
        has_room.next = can_copy or not full

    @always_seq(io.clk.posedge, io.rst)
    def hand_over() -> None:
        full.next = (taken and last_column) or not has_room
        if can_copy:
            sending.next = full

    return (
        stall,
        send,
        offer_room,
        front(io, core, has_room, column, drained),
        hand_over,
        counter(io.clk, io.rst, taken, circuit.beats_in, column, last_column),
        counter(io.clk, io.rst, sent, circuit.beats_out, row, last_row),
        catcher(io.clk, circuit, sample.data, column, has_room, caught),
        register(io.clk, taken, sample.tags, caught_tags),
        register(io.clk, can_copy, [caught, caught_tags], [held, held_tags]),
        choose(row, held, chosen),
        delay(clock, [chosen, held_tags], [out.data, out.tags], 1),
        flag_delay(clock, sending, out.valid, 1),
        probes(io=io, core=core, column=column, row=row, full=full, sending=sending),
        probes(caught=caught, held=held, caught_tags=caught_tags, held_tags=held_tags),
    )


class Circuit(LayerCircuit[Tables]):
    TITLE, OUTPUT, MODULE = "the address layer", "addressed", address_layer
    ORDER_PROOF, ARITHMETIC_PROOF = "layers/tables", "arithmetic/tables"

    @property
    def latency(self) -> int:
        return self.beats_out + 2

    @property
    def facts(self) -> dict[str, str]:
        count, bits = self.layer.count, self.layer.bits
        return {
            "tables": f"{count:,} with {bits}-bit addresses, read {self.lanes_out} at a time; "
            f"a unit's weight has the index table * {1 << bits} + address"
        }

    def cost(self, dsp_bits: int) -> Cost:
        """Tables that make the same comparison share its logic."""
        return Cost(luts=LUTS_PER_COMPARISON * len(set(_address_bits(self))))
