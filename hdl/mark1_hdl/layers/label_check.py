"""A sample whose label is past the last class is answered, but neither learned from nor kept."""

import copy

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.layers.stage import Stage
from mark1_hdl.parts.module import probes
from mark1_hdl.parts.signals import Logic, like
from mark1_hdl.ports import CorePorts


def _is_needed(machine: Machine) -> bool:
    """A bus checks its whole byte of label, so only a bare port with spare values needs this.

    A minimal core has no flag to clear, and tests the label where it learns.
    """
    return not (machine.has_bus or machine.minimal) and machine.label_values > machine.classes


def _inner_ports(machine: Machine, io: CorePorts) -> CorePorts:
    core = copy.copy(io)
    core.sample = copy.copy(io.sample)
    tags = core.sample.tags = copy.copy(io.sample.tags)
    tags.learn, tags.keep = like(tags.learn), like(tags.keep)
    return core


@block
def label_check(machine: Machine, io: CorePorts, core: CorePorts) -> Logic:
    asked, passed, classes = io.sample.tags, core.sample.tags, machine.classes

    @always_comb
    def gate() -> None:
        """A sample whose label is past the last class is only answered."""
        passed.learn.next = asked.learn and asked.label < classes
        passed.keep.next = asked.keep and asked.label < classes

    return gate, probes(asked=asked, passed=passed)


LABEL_CHECK = Stage("checked", _is_needed, _inner_ports, label_check)
