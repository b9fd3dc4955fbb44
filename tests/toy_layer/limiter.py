"""Its circuit, as it would be written in `mark1_hdl/layers/`."""

from myhdl import always_comb

from mark1_hdl.layers.beat_pipeline import ORDER_PROOF, Beat, beat_pipeline
from mark1_hdl.layers.circuit import Cost, LayerCircuit
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Clock, like


@module
def limiter(circuit, io, core):
    """Lowers each input that is above the limit."""
    clock, beat, limit = Clock(io.clk, io.rst), Beat(circuit), circuit.layer.limit
    values, limited = beat.values, [like(result) for result in beat.results]

    @always_comb
    def lower():
        for i in range(len(values)):
            limited[i].next = limit if values[i] > limit else wrapped(values[i])

    handshakes = beat_pipeline(circuit, clock, io, core, beat)
    return handshakes, lower, delay(clock, limited, beat.results, circuit.latency)


class Circuit(LayerCircuit):
    TITLE, OUTPUT, MODULE, ORDER_PROOF = "the limiter", "limited", limiter, ORDER_PROOF
    latency = 1

    def cost(self, dsp_bits):
        return Cost(luts=2 * self.lanes_in * self.layer.format.bits)
