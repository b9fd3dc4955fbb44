"""The frame layer: turns a stream of time steps into a sample of counts for each frame."""

from myhdl import always_comb, always_seq

from mark1_golden import FrameUnits
from mark1_golden.layers.frames import SCALED
from mark1_hdl.layers.circuit import Cost, LayerCircuit
from mark1_hdl.layers.frame_ends import frame_ends, frame_tags
from mark1_hdl.layers.front import front
from mark1_hdl.layers.sliding_unit import (
    STAGES,
    Fill,
    Scan,
    Wiring,
    ring_steps,
    ring_words,
    sliding_unit,
)
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.ram import RomStyle
from mark1_hdl.parts.signals import Clock, Logic, below, bit, fixed, like, signals_in, signed
from mark1_hdl.parts.wiring import pack, tie_low
from mark1_hdl.ports import CorePorts

ROM_BITS_PER_LUT = 6
LONG_RING = 1024


@module
def frame_layer(circuit: "Circuit", io: CorePorts, core: CorePorts) -> Logic:
    """The frame layer: keeps the latest time steps in a ring buffer. Whenever they complete a
    frame, it slides each association unit along that frame, and gives the core their counts.

    Later time steps keep coming meanwhile. One waits only if it would overwrite the frame that is
    being scanned, or complete the next.
    """
    layer, lanes, length = circuit.layer, circuit.lanes_out, circuit.layer.length
    clock, given = Clock(io.clk, io.rst), io.sample.tags
    clock.advance = fixed(clock.advance, True)  # A pass never stalls. Only its result waits.
    fill, scan = Fill(layer, io.sample.data), Scan(layer, circuit.beats_out)
    channel, last_channel = below(layer.sensors, "the entering reading's channel"), bit()
    head = like(scan.oldest, "the entering time step's place in the ring buffer")
    tick, last_row = below(circuit.pass_clocks, "the clock's number in its pass"), bit()
    busy, idle, has_room = bit("a frame is being scanned"), bit(), bit()
    taken, one_short = bit("a time step is complete"), bit("it may complete a frame")
    ends, ticking, delivered = bit("a frame is complete"), bit(), bit("the core takes a beat")
    begins = bit("the time step that is complete begins a recording")
    counts = [signed(SCALED.bits) for _ in range(lanes)]
    back, round_the_end = length - 1, ring_steps(layer) - (length - 1)

    @always_comb
    def watch() -> None:
        idle.next = not busy
        has_room.next = not (busy and (one_short or head == scan.oldest))
        ticking.next = busy and (core.sample.ready or not core.sample.valid)
        delivered.next = core.sample.valid and core.sample.ready
        scan.starting.next = tick == 0

    @always_comb
    def accept() -> None:
        fill.enable.next = io.sample.valid and io.sample.ready
        taken.next = io.sample.valid and io.sample.ready and last_channel
        begins.next = io.sample.valid and io.sample.ready and last_channel and given.first

    @always_seq(io.clk.posedge, io.rst)
    def sequence() -> None:
        if ends:
            busy.next = True
            scan.oldest.next = wrapped(head - back if head >= back else head + round_the_end)
        elif delivered and last_row:
            busy.next = False
        scan.reading.next = busy and tick < length

    style = circuit.rom_style(circuit.beats_out)
    return (
        watch,
        front(io, core, has_room, channel, idle),
        accept,
        sequence,
        counter(io.clk, io.rst, fill.enable, layer.sensors, channel, last_channel),
        counter(io.clk, io.rst, taken, ring_steps(layer), head, bit()),
        pack([head] if channel.is_fixed else [channel, head], fill.address),
        frame_ends(io.clk, io.rst, layer, taken, begins, one_short, ends),
        frame_tags(io.clk, io.rst, length, taken, ends, given, core.sample.tags)
        if circuit.machine.learns
        else [],
        tie_low(core.sample.tags.first),
        counter(io.clk, io.rst, ticking, circuit.pass_clocks, tick, core.sample.valid),
        counter(io.clk, io.rst, delivered, circuit.beats_out, scan.row, last_row),
        [
            sliding_unit(clock, layer, circuit.outputs_of(i), style, fill, scan, count)
            for i, count in enumerate(counts)
        ],
        pack(counts, core.sample.data),
        probes(io=io, core=core, fill=fill, scan=scan, channel=channel, head=head),
        probes(tick=tick, busy=busy),
    )


class Circuit(LayerCircuit[FrameUnits]):
    TITLE, OUTPUT, MODULE = "the frame layer", "counted", frame_layer
    ORDER_PROOF, ARITHMETIC_PROOF = "layers/frames", "arithmetic/frames"

    @property
    def pass_clocks(self) -> int:
        return 1 + self.layer.length + STAGES

    @property
    def latency(self) -> int:
        return self.beats_out * self.pass_clocks

    @property
    def sample_clocks(self) -> int:
        return self.latency + self.beats_in

    def rom_style(self, rows: int) -> RomStyle:
        """Beside a long ring buffer, a small part runs out of block RAMs before it does of LUTs."""
        style = super().rom_style(rows)
        return "logic" if style and ring_words(self.layer) > LONG_RING else style

    @property
    def facts(self) -> dict[str, str]:
        first = "flag 2, `first`," if self.machine.has_bus else "`sample_first`"
        clocks = f"{self.beats_out:,} x {self.pass_clocks:,} clocks"
        sentences = [
            self.layer.summary,
            "A sample is one time step, and only those that complete a frame have a result",
            f"A reset or {first} begins a recording",
            f"Each lane slides one unit at a time along the frame, which takes {clocks}",
        ]
        if self.machine.learns:
            sentences.append("A frame learns if all its time steps ask to, with one label")
        return {"frames": ". ".join(sentences)}

    def cost(self, dsp_bits: int) -> Cost:
        layer, lanes = self.layer, self.lanes_out
        time_bits, row_bits = layer.length.bit_length(), sum(map(len, signals_in(Wiring(layer))))
        lane = 9 * layer.format.bits + 8 * time_bits + 30
        memories = [(ring_words(layer), layer.format.bits)]
        if self.rom_style(self.beats_out) == "block":
            memories.append((self.beats_out, row_bits))
        else:
            lane += self.beats_out * row_bits // ROM_BITS_PER_LUT
        return Cost(luts=12 * time_bits + lanes * lane, memories=tuple(memories) * lanes)
