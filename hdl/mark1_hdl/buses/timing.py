"""How long a core keeps a bus waiting."""

from mark1_golden import Machine
from mark1_hdl.layers import layer_circuits, stages_of
from mark1_hdl.layers.result_gap import search_clocks
from mark1_hdl.rules import pipeline_of


def latency(machine: Machine) -> int:
    """Clocks from a sample's last beat to its result, through the layers and the datapath."""
    stages = sum(stage.latency(machine) for stage in stages_of(machine))
    layers = sum(layer.latency for layer in layer_circuits(machine))
    return stages + layers + pipeline_of(machine).latency


def sample_period(machine: Machine) -> int:
    """Clocks from one sample to the next at the core's own ports, if neither updates."""
    layers = (layer.sample_clocks for layer in layer_circuits(machine))
    return max(pipeline_of(machine).sample_clocks, machine.port_beats, *layers)


def time_step_clocks(machine: Machine) -> int:
    """The fewest clocks between a signal's time steps at which the core never holds one back."""
    assert machine.frames
    pipeline = pipeline_of(machine)
    behind = pipeline.sample_clocks + pipeline.update_cost + pipeline.latency
    return max(machine.port_beats, -(-(sample_period(machine) + behind) // machine.frames.hop))


def restoring_clocks(machine: Machine) -> int:
    """The most clocks that a reset takes to restore the initial weights."""
    if machine.serial:
        return machine.units * machine.weights_per_unit
    return machine.inputs // machine.features * machine.beats


def longest_wait(machine: Machine) -> int:
    """Enough clocks for the core to finish every sample that it can hold, as a power of two.

    Only a training run takes longer.
    """
    beats, cost = machine.beats, pipeline_of(machine).update_cost
    sample = (
        sample_period(machine) + search_clocks(machine) + cost + 2 * machine.storage.vectors * beats
    )
    held = 0 if machine.frames else 4 + (16 + pipeline_of(machine).stages) // machine.port_beats
    waiting = held * sample + 2 * latency(machine) + restoring_clocks(machine)
    return 1 << (waiting + 64).bit_length()
