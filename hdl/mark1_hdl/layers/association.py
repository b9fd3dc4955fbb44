"""The association layer: turns a sample's sensor values into the bits that the core learns from."""

import numpy as np
from myhdl import always_comb, always_seq, concat

from mark1_golden import Association, Format
from mark1_hdl.layers.circuit import Cost, LayerCircuit
from mark1_hdl.layers.front import front
from mark1_hdl.layers.record_rom import record_rom
from mark1_hdl.parts.adder_graph import AdderGraph, Term
from mark1_hdl.parts.adder_network import adder_network
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.delay import delay, flag_delay, register
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.ram import ram
from mark1_hdl.parts.select import mux
from mark1_hdl.parts.signals import (
    Bit,
    Bundle,
    Clock,
    Logic,
    Signed,
    Word,
    below,
    between,
    bit,
    bundle_like,
    index_bits,
    like,
    word,
)
from mark1_hdl.parts.wiring import pack, unpack
from mark1_hdl.ports import CorePorts


class Fill(Bundle):
    """The write port of every copy of the sample."""

    def __init__(self, sensors: int, data: Word) -> None:
        self.enable = bit("1: store a sensor's value")
        self.address = word(index_bits(sensors) + 1, "its sample's bank, and the sensor's number")
        self.data = data


def _adders(layer: Association) -> AdderGraph:
    """Excitatory inputs, less inhibitory ones, less the threshold, which is the last source."""
    x, thresholds = layer.format, layer.thresholds
    ranges = [(x.lowest, x.highest)] * layer.connections
    graph = AdderGraph([*ranges, (int(thresholds.min()), int(thresholds.max()))], keep_signs=True)
    signs = [1] * layer.excitatory + [-1] * (layer.inhibitory + 1)
    terms = (Term(node, 0, sign) for node, sign in zip(graph.sources, signs, strict=True))
    graph.outputs.append(graph.total(terms))
    return graph


def _cuts(layer: Association) -> range:
    return range(0, _adders(layer).depth, 2)


def layer_stages(layer: Association) -> int:
    """The ROM, the copies of the sample, the adders, and the bit that comes out."""
    return 3 + len(_cuts(layer))


@module
def connection(
    clock: Clock, x: Format, fill: Fill, bank: Bit, sensor: Word, value: Signed
) -> Logic:
    """One connection of an association unit. It has its own copy of two samples: one is looked up
    while the next is filled in.

    sensor: the sensor that it is wired to, for the present unit
    value: that sensor's value, one stage later
    """
    address, fetched = like(fill.address, ""), word(x.bits)

    @always_comb
    def locate() -> None:
        address.next = concat(bank, sensor)

    return (
        locate,
        ram(
            clock.clk,
            1 << len(address),
            write=fill.enable,
            write_address=fill.address,
            write_data=fill.data,
            read=clock.advance,
            read_address=address,
            read_data=fetched,
        ),
        unpack(fetched, [value], x.bits, x.signed),
        probes(value=value),
    )


@module
def association_unit(
    clock: Clock, layer: Association, units: list[int], fill: Fill, row: Word, bank: Bit, fired: Bit
) -> Logic:
    """One lane of the association layer, which works out one association unit in each clock.

    A ROM gives the unit's sensors and its threshold. The unit fires when its excitatory sensors
    less its inhibitory ones reach the threshold.

    row: which of this lane's units
    fired: the unit's output, at the end of the pipeline
    """
    graph, x, sensor_bits = _adders(layer), layer.format, index_bits(layer.sensors)
    sensors = [word(sensor_bits) for _ in range(layer.connections)]
    values = [between(x.lowest, x.highest) for _ in sensors]
    levels, total = graph.sources[-1], graph.outputs[0].node
    fetched_threshold, threshold = (between(levels.low, levels.high) for _ in range(2))
    sum_less_threshold, reached = between(total.low, total.high), bit()
    rows = np.c_[layer.wiring, layer.thresholds][units].tolist()

    @always_comb
    def compare() -> None:
        reached.next = sum_less_threshold >= 0

    return (
        record_rom(clock.clk, rows, clock.advance, row, [*sensors, fetched_threshold]),
        delay(clock, fetched_threshold, threshold, 1),
        [connection(clock, x, fill, bank, *pair) for pair in zip(sensors, values, strict=True)],
        adder_network(clock, graph, [*values, threshold], [sum_less_threshold], _cuts(layer)),
        compare,
        delay(clock, reached, fired, 1),
        probes(
            fetched_threshold=fetched_threshold,
            threshold=threshold,
            sum_less_threshold=sum_less_threshold,
        ),
    )


@module
def association_layer(circuit: LayerCircuit[Association], io: CorePorts, core: CorePorts) -> Logic:
    """The association layer: Rosenblatt's fixed, randomly wired threshold units. It turns a
    sample's sensor values into the bits that the core learns from.

    It holds two samples, in two banks: one is filled in while the other is scanned.

    waiting: a whole sample has not been scanned yet
    drained: the core has taken every whole sample
    scan_bank: the bank to scan
    out_bank: the bank of the sample on offer to the core
    """
    layer, lanes = circuit.layer, circuit.lanes_out
    clock, fill = Clock(io.clk, io.rst), Fill(layer.sensors, io.sample.data)
    filled = word(2, "counts the samples filled in; the low bit is the bank")
    scanned = word(2, "counts the samples that have been scanned")
    delivered = word(2, "counts the samples that the core has taken")
    column, last_column = below(layer.sensors, "the entering sensor's number"), bit()
    row, last_row = below(circuit.beats_out, "the beat that is being scanned"), bit()
    row_out, last_out = below(circuit.beats_out, "the beat that is on offer to the core"), bit()
    waiting, scanning, taken, has_room, drained = (bit() for _ in range(5))
    scan_bank, read_bank, out_bank = bit(), bit("the bank of the sample being scanned"), bit()
    into_banks, banks = [bit(), bit()], [bundle_like(io.sample.tags) for _ in range(2)]
    fired = [bit() for _ in range(lanes)]

    @always_comb
    def watch() -> None:
        has_room.next = filled ^ delivered != 2
        drained.next = filled == delivered

    @always_comb
    def steer() -> None:
        fill.enable.next = io.sample.valid and io.sample.ready
        fill.address.next = concat(filled[0], column)
        clock.advance.next = core.sample.ready or not core.sample.valid
        waiting.next = scanned != filled
        taken.next = core.sample.valid and core.sample.ready
        scan_bank.next = scanned[0]
        out_bank.next = delivered[0]

    @always_comb
    def enable() -> None:
        scanning.next = waiting and clock.advance
        into_banks[0].next = fill.enable and not filled[0]
        into_banks[1].next = fill.enable and filled[0]

    @always_seq(io.clk.posedge, io.rst)
    def count_samples() -> None:
        if fill.enable and last_column:
            filled.next = filled + 1
        if scanning and last_row:
            scanned.next = scanned + 1
        if taken and last_out:
            delivered.next = delivered + 1

    return (
        watch,
        front(io, core, has_room, column, drained),
        steer,
        enable,
        count_samples,
        counter(io.clk, io.rst, fill.enable, layer.sensors, column, last_column),
        counter(io.clk, io.rst, scanning, circuit.beats_out, row, last_row),
        counter(io.clk, io.rst, taken, circuit.beats_out, row_out, last_out),
        delay(clock, scan_bank, read_bank, 1),
        [
            association_unit(clock, layer, circuit.outputs_of(lane), fill, row, read_bank, output)
            for lane, output in enumerate(fired)
        ],
        pack(fired, core.sample.data),
        flag_delay(clock, waiting, core.sample.valid, layer_stages(layer)),
        [register(io.clk, into_banks[i], io.sample.tags, banks[i]) for i in range(2)],
        mux(out_bank, banks[1], banks[0], core.sample.tags),
        probes(io=io, core=core, fill=fill, banks=banks, waiting=waiting, read_bank=read_bank),
        probes(filled=filled, scanned=scanned, delivered=delivered),
        probes(advance=clock.advance),
        probes(column=column, row=row, row_out=row_out, stages=layer_stages(layer)),
    )


class Circuit(LayerCircuit[Association]):
    TITLE, OUTPUT, MODULE = "the association layer", "associated", association_layer
    ORDER_PROOF, ARITHMETIC_PROOF = "layers/association", "arithmetic/association"

    @property
    def latency(self) -> int:
        return self.beats_out + layer_stages(self.layer)

    @property
    def facts(self) -> dict[str, str]:
        layer = self.layer
        return {
            "association": f"{layer.units:,} units, each with {layer.excitatory} excitatory and "
            f"{layer.inhibitory} inhibitory connections, from seed {layer.seed}"
        }

    def cost(self, dsp_bits: int) -> Cost:
        """Each connection of each lane has an adder, and its own copy of two samples."""
        layer, bits = self.layer, self.layer.format.bits
        connections = self.lanes_out * layer.connections
        two_samples = 2 << index_bits(layer.sensors), bits
        return Cost(luts=connections * (bits + 2), memories=(two_samples,) * connections)
