"""A claim about a machine, and the ways to settle it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from mark1_golden import Machine

CLAIMS = {
    "overflow": "no sum can overflow",
    "saturation": "weights saturate and never wrap",
    "weights": "weights change only on an update or a load, never in the middle of a sample",
    "order": "no sample is lost, repeated or reordered",
    "data": "each beat counts once, in the result of its own sample",
    "streams": "a result stays on offer, unchanged, until it is taken",
    "delay": "each update is applied once, exactly --delay samples late or before a weight access",
    "judge": "only the label's unit and the drawn rival move, and only if the margin is missed",
    "labels": "a sample whose label is no class changes nothing",
    "blocks": "the tuned accumulator, comparator and update unit equal the plain ones",
    "equivalence": "the results are those of the one-clock core",
    "steps": "each step has the size that the rule gives it",
}
"""What may be claimed of a core, whatever its datapath."""


class Check(NamedTuple):
    """One way to settle a claim. Each template may assume the assertions of those before it."""

    machine: Machine
    """The user's own, or else a scale model of it."""
    templates: tuple[str, ...]
    depth: int | None = None
    """Clocks that the last template is checked for. None for a proof."""
    scale: str = ""
    """What is smaller in a scale model, if it is not the core's widths and lanes."""


@dataclass(frozen=True)
class Property:
    name: str
    claim: str
    checks: tuple[Check, ...] = ()
    """The strongest first. The next is tried when one runs out of time. None: not checked."""
    absent: str = ""
    """Why the claim does not apply."""
    of_the_core: bool = True
    """As against the layers around it."""
    scope: str = ""
    """What is examined, if it is one part of the user's core."""


def about(machine: Machine, name: str, *templates: str, absent: str = "") -> Property:
    """One of `CLAIMS`, at the user's own size. With no template, it is reported as not checked."""
    return Property(name, CLAIMS[name], (Check(machine, templates),) if templates else (), absent)


def about_labels(machine: Machine, *templates: str) -> Iterator[Property]:
    """Only where a port can carry a label that is no class."""
    if machine.learns and (machine.has_bus or machine.label_values > machine.classes):
        yield replace(about(machine, "labels", *templates), of_the_core=False)
