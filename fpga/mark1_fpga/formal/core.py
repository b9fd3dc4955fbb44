"""What is claimed of the core itself. All of it is proved at the user's own size."""

from collections.abc import Iterator

from mark1_fpga.formal.claims import Check, Property
from mark1_golden import Machine

DATA = ("order", "data")
WEIGHTS = "weights change only on an update or a load, never in the middle of a sample"


def core_properties(machine: Machine) -> Iterator[Property]:
    def claim(name: str, text: str, *templates: str, absent: str = "") -> Property:
        return Property(name, text, (Check(machine, templates),), absent)

    # A running total stays in range only because it takes each beat once, as `data` shows.
    is_running = machine.beats > 1 and (machine.learns or machine.tables)
    yield claim(
        "overflow",
        "no sum can overflow",
        "overflow",
        *(DATA if is_running else ()),
        absent="one table has nothing to add" if machine.weights_per_sample == 1 else "",
    )
    constant = "" if machine.learns else "the weights are constants"
    yield claim("saturation", "weights saturate and never wrap", "saturation", absent=constant)
    yield claim("weights", WEIGHTS, *_moving(machine), absent=constant)
    order = "minimal" if machine.minimal else "order"
    yield claim("order", "no sample is lost, repeated or reordered", order)
    yield claim(
        "data",
        "each beat counts once, in the result of its own sample",
        *DATA,
        absent="a sample is summed in the clock that takes it" if machine.minimal else "",
    )
    yield claim(
        "streams",
        "a result stays on offer, unchanged, until it is taken",
        "streams",
        absent="no result waits" if machine.minimal else "",
    )
    if machine.delay:
        late = "each update is applied once, exactly --delay samples late or before a weight access"
        yield claim("delay", late, "order", "delay", *_moving(machine))
    if machine.rule.SETS_RATE:
        moves = "only the label's unit and its best rival move, and only if the margin is missed"
        yield claim("judge", moves, "hinge", *DATA, *_moving(machine))
    if machine.learns and (machine.has_bus or machine.label_values > machine.classes):
        illegal = "a sample whose label is no class changes nothing"
        yield Property("labels", illegal, (Check(machine, _ignoring(machine)),), of_the_core=False)
    if machine.storage.vectors or machine.rule.NEEDS_MEMORY:
        yield Property("store", f"what {machine.rule} works out beside its weights is right")


def _moving(machine: Machine) -> tuple[str, ...]:
    """From a decision to the weights. A minimal core has no pipeline, and so one short template."""
    if machine.minimal:
        return ("minimal",)
    memories = "tables" if machine.tables else "memories"
    return memories, "order", "writes", *(["delay"] if machine.delay else [])


def _ignoring(machine: Machine) -> tuple[str, ...]:
    """Such a sample loses its flags, and a sample without them moves nothing."""
    if machine.minimal:
        return ("minimal",)
    keeps = machine.storage.vectors or machine.rule.register_map
    return "labels", *(["kept"] if keeps else []), *DATA, *_moving(machine)
