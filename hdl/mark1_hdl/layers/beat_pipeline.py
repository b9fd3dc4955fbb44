"""The handshakes of a layer that turns each beat into one beat, in a fixed number of stages."""

from myhdl import always_comb, block

from mark1_golden import Format
from mark1_hdl.layers.circuit import L, LayerCircuit
from mark1_hdl.layers.front import front
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.delay import delay, flag_delay
from mark1_hdl.parts.module import probes
from mark1_hdl.parts.signals import Bundle, Clock, Logic, Sig, below, between, bit, signed, word
from mark1_hdl.parts.wiring import pack, unpack
from mark1_hdl.ports import CorePorts

ORDER_PROOF = "layers/beat_pipeline"


class Beat(Bundle):
    """What the layer's own logic sees. It makes `results` from `values` in `latency` stages."""

    def __init__(self, circuit: LayerCircuit[L]) -> None:
        x, lanes = circuit.layer.format, range(circuit.lanes_in)
        self.number = below(circuit.beats_in, "the entering beat's number in its sample")
        self.values = [between(x.lowest, x.highest) for _ in lanes]
        self.results = [_holding(circuit.layer.output_format) for _ in lanes]
        self.none_inside = bit("no stage holds a beat")


def _holding(form: Format) -> Sig:
    return signed(form.bits) if form.signed else word(form.bits)


@block
def beat_pipeline(
    circuit: LayerCircuit[L], clock: Clock, io: CorePorts, core: CorePorts, beat: Beat
) -> Logic:
    """Drives `clock.advance`. There must be one stage at least."""
    x, taken = circuit.layer.format, bit("a beat enters")
    full = [*(bit("this stage holds a beat") for _ in range(1, circuit.latency)), core.sample.valid]

    @always_comb
    def handshake() -> None:
        clock.advance.next = core.sample.ready or not core.sample.valid
        taken.next = io.sample.valid and io.sample.ready
        beat.none_inside.next = not any(full)

    return (
        handshake,
        front(io, core, clock.advance, beat.number, beat.none_inside),
        counter(io.clk, io.rst, taken, circuit.beats_in, beat.number, bit()),
        unpack(io.sample.data, beat.values, x.bits, x.signed),
        pack(beat.results, core.sample.data),
        flag_delay(clock, [taken, *full[:-1]], full, 1),
        delay(clock, io.sample.tags, core.sample.tags, circuit.latency),
        probes(io=io, core=core, advance=clock.advance, beat=beat, full=full),
    )
