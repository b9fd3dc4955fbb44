"""What samples pass between the ports and the core.

Each layer of `mark1_golden.layers` has a file here, named as its `NAME`. It holds a `@module`, and
a class called `Circuit` that extends `LayerCircuit` with that module, its names, its latency and
its cost.

`MODULE(circuit, io, core)` takes beats from `io.sample`, and gives beats to `core.sample`, each
with its sample's tags. `front` keeps them in order with weight accesses and training runs.
If each beat becomes one beat, `beat_pipeline` does all that and brings its proof, and the layer
adds only its arithmetic: it drives `beat.results` through `latency` registers of its own, which
`clock.advance` enables. `tests/toy_layer/` is the shortest example.

Its proofs are templates in `mark1_fpga.formal.templates`, which get `circuit`, and the module's
probes as `layer`. `prove` lists a proof that the layer does not name as not checked.
"""

from importlib import import_module

from mark1_golden import Layer, Machine
from mark1_hdl.layers.circuit import Cost, LayerCircuit
from mark1_hdl.layers.collected_sums import COLLECTED_SUMS
from mark1_hdl.layers.label_check import LABEL_CHECK
from mark1_hdl.layers.result_gap import RESULT_GAP
from mark1_hdl.layers.stage import Stage


def stages_of(machine: Machine) -> list[Stage]:
    """From the ports inward. They come before the layers."""
    stages = RESULT_GAP, COLLECTED_SUMS, LABEL_CHECK
    return [stage for stage in stages if stage.is_present(machine)]


def layer_circuits(machine: Machine) -> list[LayerCircuit[Layer]]:
    """From the ports inward."""
    lanes = machine.lanes_between_layers
    return [
        import_module(f"{__name__}.{layer.NAME}").Circuit(machine, layer, lanes[i], lanes[i + 1])
        for i, layer in enumerate(machine.layers)
    ]


def layer_cost(machine: Machine, dsp_bits: int) -> Cost:
    """Of all the machine's layers together."""
    costs = [circuit.cost(dsp_bits) for circuit in layer_circuits(machine)]
    memories = tuple(memory for cost in costs for memory in cost.memories)
    return Cost(sum(cost.luts for cost in costs), sum(cost.dsps for cost in costs), memories)
