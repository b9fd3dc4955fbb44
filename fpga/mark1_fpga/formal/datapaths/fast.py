"""What is claimed of a core that is built from the tuned blocks and a pipeline."""

from collections.abc import Iterator
from dataclasses import replace

from mark1_fpga.formal.claims import Property, about, about_labels
from mark1_fpga.formal.equivalence import one_clock_equivalence
from mark1_golden import Hinge, Machine
from mark1_hdl import pipeline_of
from mark1_hdl.fast.pipelines.flow import halves_steps

DATA = ("order", "data")


def fast_properties(machine: Machine) -> Iterator[Property]:
    # A running total stays in range only because it takes each beat once, as `data` shows.
    is_running = machine.beats > 1 and (machine.learns or machine.tables)
    yield about(
        machine,
        "overflow",
        "overflow",
        *(DATA if is_running else ()),
        absent="" if _adds(machine) else "one table has nothing to add",
    )
    constant, moving = "" if machine.learns else "the weights are constants", _moving(machine)
    yield about(machine, "saturation", "blocks/update_unit", absent=constant)
    yield about(machine, "weights", *moving, absent=constant)
    yield about(machine, "order", "order")
    yield about(machine, "data", *DATA)
    yield about(machine, "streams", "streams")
    if machine.delay:
        yield about(machine, "delay", "order", "delay", *moving)
    if _is_hinge(machine):
        yield about(machine, "judge", "hinge", "run_counter", *DATA, *moving)
    # Such a sample loses its flags, and a sample without them moves nothing.
    keeps = machine.storage.vectors or machine.rule.register_map
    yield from about_labels(machine, "labels", *(["kept"] if keeps else []), *DATA, *moving)
    if machine.storage.vectors or machine.rule.NEEDS_MEMORY:
        yield Property("store", f"what {machine.rule} works out beside its weights is right")
    if machine.learns:
        yield about(machine, "blocks", *_blocks(machine))
    yield _equivalence(machine)
    if machine.rule.LEARNS_FROM_STREAM:
        yield about(machine, "steps", *_steps(machine))


def _is_hinge(machine: Machine) -> bool:
    return isinstance(machine.rule, Hinge)


def _adds(machine: Machine) -> bool:
    return machine.weights_per_sample > 1


def _moving(machine: Machine) -> tuple[str, ...]:
    """From a decision to the weights."""
    memories = "tables" if machine.tables else "memories"
    return memories, "order", "writes", *(["delay"] if machine.delay else [])


def _blocks(machine: Machine) -> tuple[str, ...]:
    return (
        *(["overflow"] if _adds(machine) else []),
        "blocks/accumulator",
        "blocks/comparator",
        *(["blocks/update_unit"] if machine.rule.LEARNS_FROM_STREAM else []),
    )


def _steps(machine: Machine) -> tuple[str, ...]:
    """From a sample's inputs and shift to the weights that are written."""
    is_replayed = pipeline_of(machine).buffered and not machine.delay
    return (
        "steps/sizes",
        *DATA,
        *(["steps/hinge_shift"] if halves_steps(machine) else []),
        *(["steps/replayed"] if is_replayed else []),
        "blocks/update_unit",
        *_moving(machine),
    )


def _equivalence(machine: Machine) -> Property:
    """A core with no one-clock twin is held to the plain blocks, one link after another."""
    pipeline = pipeline_of(machine)
    if pipeline.has_store:
        return about(machine, "equivalence", absent=f"{machine.rule} has no one-clock core")
    if not (_is_hinge(machine) or machine.tables or machine.delay):
        return one_clock_equivalence(machine)
    if not machine.rule.LEARNS_FROM_STREAM:
        return about(machine, "equivalence", absent="tables have no one-clock core")
    decision = ["hinge"] if _is_hinge(machine) else []
    links = about(machine, "equivalence", "answer", *_blocks(machine), *decision, *_steps(machine))
    return replace(links, claim="each sum, answer and update is that of the plain blocks")
