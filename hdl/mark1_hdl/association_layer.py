"""The association layer: turns a sample's sensor values into the bits that the core learns from.

Each lane works out one association unit a clock. A ROM says which sensors that unit is wired to,
and each connection has its own copy of the sample to look its sensor up in.
"""

from myhdl import always_comb, always_seq, block, concat

from mark1_golden import Association, Format, Machine
from mark1_hdl.front import TAGS, front, pairs
from mark1_hdl.parts.adder_graph import AdderGraph, Term
from mark1_hdl.parts.adder_network import adder_network
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.delay import delay, flag_delay, register
from mark1_hdl.parts.ram import ram, rom
from mark1_hdl.parts.select import multiplexer
from mark1_hdl.parts.signals import (
    Bundle,
    Clock,
    Logic,
    Sig,
    below,
    between,
    bit,
    index_bits,
    like,
    word,
)
from mark1_hdl.parts.wiring import field, pack, unpack


def _excess(layer: Association) -> AdderGraph:
    """Excitatory inputs, less inhibitory ones, less the threshold, which is the last source."""
    x, thresholds = layer.format, layer.thresholds
    ranges = [(x.lowest, x.highest)] * layer.connections
    graph = AdderGraph([*ranges, (int(thresholds.min()), int(thresholds.max()))], keep_signs=True)
    signs = [1] * layer.excitatory + [-1] * (layer.inhibitory + 1)
    terms = (Term(node, 0, sign) for node, sign in zip(graph.sources, signs, strict=True))
    graph.outputs.append(graph.total(terms))
    return graph


def _cuts(layer: Association) -> range:
    return range(0, _excess(layer).depth, 2)


def layer_stages(layer: Association) -> int:
    """The ROM, the copies of the sample, the adders, and the bit that comes out."""
    return 3 + len(_cuts(layer))


@block
def connection(clock: Clock, x: Format, fill: Bundle, bank: Sig, sensor: Sig, value: Sig) -> Logic:
    """A copy of two samples: one is looked up while the next is filled in."""
    address, bits = like(fill.address), word(x.bits)

    @always_comb
    def locate() -> None:
        address.next = concat(bank, sensor)

    depth = 1 << len(address)
    return (
        locate,
        ram(clock.clk, depth, fill.enable, fill.address, fill.data, clock.advance, address, bits),
        field(bits, 0, x.bits, value, x.signed),
    )


@block
def association_unit(
    clock: Clock,
    layer: Association,
    units: list[int],
    fill: Bundle,
    row: Sig,
    bank: Sig,
    fired: Sig,
) -> Logic:
    """Is each of `units` in turn. `bank` comes one step after `row`."""
    graph, x, sensor_bits = _excess(layer), layer.format, index_bits(layer.sensors)
    sensors = [word(sensor_bits) for _ in range(layer.connections)]
    values = [between(x.lowest, x.highest) for _ in sensors]
    early, threshold = (between(graph.sources[-1].low, graph.sources[-1].high) for _ in range(2))
    excess, reached = between(graph.outputs[0].node.low, graph.outputs[0].node.high), bit()
    wiring_bits = sensor_bits * layer.connections
    entry = word(wiring_bits + len(threshold))
    entries = tuple(
        sum(field << i * sensor_bits for i, field in enumerate([*wiring, level])) % entry.max
        for wiring, level in zip(
            layer.wiring[units].tolist(), layer.thresholds[units].tolist(), strict=True
        )
    )

    @always_comb
    def compare() -> None:
        reached.next = excess >= 0

    return (
        rom(clock.clk, entries, clock.advance, row, entry),
        unpack(entry, sensors, sensor_bits),
        field(entry, wiring_bits, len(entry), early, signed=True),
        delay(clock, early, threshold, 1),
        [connection(clock, x, fill, bank, *pair) for pair in zip(sensors, values, strict=True)],
        adder_network(clock, graph, [*values, threshold], [excess], _cuts(layer)),
        compare,
        delay(clock, reached, fired, 1),
    )


@block
def tag_store(clk: Sig, fill: Bundle, bank: Sig, arriving: Sig, leaving: Sig) -> Logic:
    """Holds a sample's label or flag until all of its association units have gone to the core."""
    held = [like(arriving), like(arriving)]
    return (
        [register(clk, enable, arriving, q) for enable, q in zip(fill.banks, held, strict=True)],
        multiplexer(bank, held, leaving),
    )


@block
def association_layer(machine: Machine, io: Bundle, core: Bundle) -> Logic:
    layer, lanes = machine.association, machine.lane_count
    assert layer
    clock = Clock(io.clk, io.rst, advance=bit())
    # Samples that have been filled in, started on and delivered. The low bit of each is its bank.
    filled, scanned, delivered = word(2), word(2), word(2)
    column, row, row_out = below(layer.sensors), below(machine.beats), below(machine.beats)
    last_column, last_row, last_out = bit(), bit(), bit()
    fill = Bundle(
        enable=bit(), banks=[bit(), bit()], address=word(len(column) + 1), data=io.sample_data
    )
    into_first, into_second = fill.banks
    waiting, scanning, taken, room, drained = (bit() for _ in range(5))
    scan_bank, read_bank, out_bank = bit(), bit(), word(1)
    fired = [bit() for _ in range(lanes)]

    @always_comb
    def watch() -> None:
        room.next = filled ^ delivered != 2
        drained.next = filled == delivered

    @always_comb
    def steer() -> None:
        fill.enable.next = io.sample_valid and io.sample_ready
        fill.address.next = concat(filled[0], column)
        clock.advance.next = core.sample_ready or not core.sample_valid
        waiting.next = scanned != filled
        taken.next = core.sample_valid and core.sample_ready
        scan_bank.next = scanned[0]
        out_bank.next = delivered[0]

    @always_comb
    def enable() -> None:
        scanning.next = waiting and clock.advance
        into_first.next = fill.enable and not filled[0]
        into_second.next = fill.enable and filled[0]

    @always_seq(io.clk.posedge, io.rst)
    def count_samples() -> None:
        if fill.enable and last_column:
            filled.next = filled + 1
        if scanning and last_row:
            scanned.next = scanned + 1
        if taken and last_out:
            delivered.next = delivered + 1

    # The core ignores the lanes past the last unit.
    units = [min(unit, layer.units - 1) for unit in range(machine.beats * lanes)]
    return (
        watch,
        front(io, core, room, column, drained),
        steer,
        enable,
        count_samples,
        counter(io.clk, io.rst, fill.enable, layer.sensors, column, last_column),
        counter(io.clk, io.rst, scanning, machine.beats, row, last_row),
        counter(io.clk, io.rst, taken, machine.beats, row_out, last_out),
        delay(clock, scan_bank, read_bank, 1),
        [
            association_unit(clock, layer, units[lane::lanes], fill, row, read_bank, fired[lane])
            for lane in range(lanes)
        ],
        pack(fired, core.sample_data),
        flag_delay(clock, waiting, core.sample_valid, layer_stages(layer)),
        [tag_store(io.clk, fill, out_bank, *pair) for pair in pairs(TAGS, io, core)],
    )
