"""The signals between the trainer and a rule's program, which directs a training run."""

from collections.abc import Callable

from mark1_golden import Machine
from mark1_hdl.parts.signals import (
    Bundle,
    Logic,
    below,
    bit,
    bundle_like,
    fixed,
    index_bits,
    like,
    word,
)
from mark1_hdl.ports import CorePorts, Samples, WeightAccess

MOST_IN_FLIGHT = 255
"""More samples than any core holds. Passes never overlap, so the memory's size is a limit too."""


class Feed(Bundle):
    """Asks for a stored sample to go through the core."""

    def __init__(self, machine: Machine) -> None:
        self.valid = bit("asks for a stored sample to go through the core")
        self.ready = bit("that request is taken")
        self.number = word(index_bits(machine.memory), "the sample's number")
        self.learn = bit("1: the core is to learn from it")


class Seen(Bundle):
    """Each result of the run. `number` and `label` hold only in the pass that follows `rewind`."""

    def __init__(self, machine: Machine, io: CorePorts) -> None:
        self.valid = bit("a result of the run has come")
        self.updated = bit("its sample updated the weights")
        self.answer = like(io.result.class_, "its class")
        self.sums = like(io.result.sums, "its sums, unit 0 lowest")
        self.number = word(index_bits(machine.memory), "its sample's number")
        self.label = like(io.sample.tags.label, "its sample's label")


class Peek(Bundle):
    """Reads one beat of a stored sample into the run's `beat`, without feeding it to the core."""

    def __init__(self, machine: Machine) -> None:
        self.number = word(index_bits(machine.memory), "the stored sample to look at")
        self.row = below(machine.beats, "its beat to look at")


class Run(Bundle):
    def __init__(self, machine: Machine, io: CorePorts) -> None:
        self.start = bit("a run begins")
        self.last_epoch = bit("this epoch is the last that is allowed")
        self.epoch_over = bit("an epoch has ended")
        self.learned = bit("that epoch had nothing left to learn")
        self.finished = bit("the run is over")
        self.feed = Feed(machine)
        most = min(machine.memory, MOST_IN_FLIGHT)
        self.in_flight = below(most + 1, "samples fed whose results have not come")
        self.idle = bit("no sample is in flight")
        self.rewind = bit("a pass in stored order begins")
        self.seen = Seen(machine, io)
        self.peek = Peek(machine)
        self.beat = stream_to_core(io.sample)
        self.access = access_to_core(io.weight)


Program = Callable[[Machine, CorePorts, Run], Logic]
"""A block that drives the run from `start` until it says `finished`."""


def stream_to_core(sample: Samples) -> Samples:
    """The core stores no samples, so it needs no `keep`."""
    inner = bundle_like(sample)
    inner.tags.keep = fixed(inner.tags.keep)
    return inner


def access_to_core(weight: WeightAccess) -> WeightAccess:
    """The trainer reads only working weights, and shares what is read with the outside."""
    inner = bundle_like(weight)
    inner.vector, inner.rdata = weight.vector, weight.rdata
    return inner
