"""What the top needs to know of a stage between the ports and the core."""

from collections.abc import Callable
from typing import NamedTuple

from mark1_golden import Machine
from mark1_hdl.parts.signals import Logic
from mark1_hdl.ports import CorePorts


class Stage(NamedTuple):
    """A stage that leaves a sample's values as they are, and so is no layer of the model."""

    output: str
    """What the signals that come out of it are named after."""
    is_present: Callable[[Machine], bool]
    inner_ports: Callable[[Machine, CorePorts], CorePorts]
    """Of what lies behind it. Those that it leaves alone are shared."""
    circuit: Callable[[Machine, CorePorts, CorePorts], Logic]
    """A block between its outer and its inner ports."""
    latency: Callable[[Machine], int] = lambda machine: 0
    """Clocks that it adds, from a sample's last beat."""
