"""How long a bench waits."""

from mark1_golden import Machine
from mark1_hdl import Schedule

CLOCK_NS = 10


def settling_clocks(machine: Machine) -> int:
    """After the last result: time for its update to end, and for any stray result to show."""
    schedule = Schedule.of(machine)
    return schedule.update_cost + schedule.latency + 24


def patience(machine: Machine) -> int:
    """Clocks without a handshake after which a core has hung, whatever the bench's own stalls."""
    return 4 * settling_clocks(machine) + 1000
