"""The bench's clock and its timeouts."""

from mark1_golden import Machine
from mark1_hdl import pipeline_of
from mark1_hdl.buses import bus_of
from mark1_hdl.buses.timing import restoring_clocks, sample_period
from mark1_hdl.layers.result_gap import search_clocks
from mark1_sim.bench.script import row_beats

CLOCK_NS = 10


def clocks_per_sample(machine: Machine) -> int:
    """Roughly, with what a bus adds. Scripts are sized by it."""
    sending = max(machine.beats, row_beats(machine)) * bus_of(machine).slowdown
    return max(sending, sample_period(machine))


def settling_clocks(machine: Machine) -> int:
    """How long to wait after the last result, for its update and for any spurious result."""
    schedule = pipeline_of(machine)
    return schedule.update_cost + schedule.latency + machine.beats + 24


def _busy_clocks(machine: Machine) -> int:
    votes = 4 * machine.storage.vectors * machine.beats
    waiting = restoring_clocks(machine) + search_clocks(machine)
    waiting += 2 * sample_period(machine) if machine.frames else 0
    flushing = machine.delay * machine.beats
    return 4 * settling_clocks(machine) + votes + waiting + flushing + 1000


def timeout_clocks(machine: Machine) -> int:
    """A core that makes no transfer for this many clocks has hung."""
    weights = machine.units * (machine.inputs + 1)
    # A trainer's program may go through every weight for each sample before its first pass.
    preparation = 64 * weights * (machine.memory + 64) if machine.memory else 0
    return _busy_clocks(machine) + preparation


def reply_clocks(machine: Machine) -> int:
    """The longest that a serial reply can take to begin. It never waits for the trainer."""
    return _busy_clocks(machine) + 4 * machine.port_beats
