"""Where things happen in a core's pipeline, counted in clocks from the choice of a beat."""

from typing import NamedTuple, Self

from mark1_golden import Machine
from mark1_hdl import pipeline_of
from mark1_hdl.fast.locator import locator_clocks
from mark1_hdl.fast.weight_port import access_clocks
from mark1_hdl.rules import circuit_of


class Stages(NamedTuple):
    fetched: int
    arrived: int
    """The beat's inputs, tags and weights have come out of their RAMs."""
    multiplied: int
    added: int
    """The beat's sum meets the running total."""
    summed: int
    """The sample's sums are whole."""
    deciding: int
    moved: int
    """The update units take their directions."""
    written: int
    """An update or a restore writes the beat's weights."""
    stored: int
    """The stages that the rule's store puts between a decision and the result stage."""
    leaving: int
    """Clocks from a sample's last decision to its result."""
    resumed: int
    """Clocks from the start of an update to the next sum."""
    settled: int
    """Clocks from the start of an update until all that follows it is free of it."""
    access: int
    """Clocks that a weight access takes."""
    located: int
    """Those in which it finds the weight's row."""

    @classmethod
    def of(cls, machine: Machine) -> Self:
        pipeline, stored = pipeline_of(machine), circuit_of(machine).store.stages
        fetched = pipeline.to_weights
        summed = fetched + pipeline.sum_stages
        # Tables are looked up by the beat itself, so it does not wait for them.
        waits = 0 if machine.tables else pipeline.lookup_stages + pipeline.operand_stages
        resumed = 0 if pipeline.early_write else pipeline.beats + pipeline.pause
        deciding = summed + pipeline.compare_stages
        written = 0 if pipeline.early_write else fetched + pipeline.step_stages
        return cls(
            fetched=fetched,
            arrived=fetched + pipeline.ram_stages,
            multiplied=fetched + waits,
            added=summed - pipeline.total_stages,
            summed=summed,
            deciding=deciding,
            moved=written - (pipeline.prepares_updates and not machine.tables),
            written=written,
            stored=stored,
            leaving=stored + pipeline.winner_stages,
            resumed=resumed,
            settled=resumed + pipeline.beats + deciding + 1,
            access=access_clocks(machine, pipeline),
            located=locator_clocks(machine),
        )
