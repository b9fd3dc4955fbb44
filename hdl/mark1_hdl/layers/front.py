"""Keeps the samples that a layer holds in order with weight accesses and training runs."""

import copy

from myhdl import always_comb, block

from mark1_golden import Format
from mark1_hdl.parts.signals import Bit, Logic, Word, bit, bundle_like, like
from mark1_hdl.ports import CorePorts


def inner_ports(io: CorePorts, lanes: int, form: Format) -> CorePorts:
    """The ports behind a layer. Those that it leaves alone are shared with its outer ones."""
    core = copy.copy(io)
    core.sample = bundle_like(io.sample)
    core.sample.carry(lanes, form)
    core.weight, core.train = copy.copy(io.weight), copy.copy(io.train)
    core.weight.valid, core.train.valid = like(io.weight.valid), like(io.train.valid)
    return core


@block
def front(io: CorePorts, core: CorePorts, has_room: Bit, column: Word, drained: Bit) -> Logic:
    """`column` counts the beats of the sample that is entering. The layer `has_room` if it can take
    a beat, and is `drained` if it holds no whole sample."""
    empty = bit()

    @always_comb
    def admit() -> None:
        """A request closes the sample port between two samples, and goes on to the core once this
        layer is empty."""
        io.sample.ready.next = has_room and not (
            (io.weight.valid or io.train.valid) and column == 0
        )
        empty.next = drained and column == 0

    @always_comb
    def pass_requests() -> None:
        core.weight.valid.next = io.weight.valid and empty
        core.train.valid.next = io.train.valid and empty

    return admit, pass_requests
