"""The minimal core has the plain blocks and no pipeline, so one short template does for most."""

from collections.abc import Iterator

from mark1_fpga.formal.claims import Property, about, about_labels
from mark1_golden import Machine


def minimal_properties(machine: Machine) -> Iterator[Property]:
    yield about(machine, "overflow", "overflow")
    yield about(machine, "saturation", "saturation")
    yield about(machine, "weights", "minimal")
    yield about(machine, "order", "minimal")
    yield about(machine, "data", absent="a sample is summed in the clock that takes it")
    yield about(machine, "streams", absent="no result waits")
    yield from about_labels(machine, "minimal")
    yield about(machine, "equivalence", absent="this is the one-clock core")
