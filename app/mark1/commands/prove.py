"""`mark1 prove`: formal proofs about the same Verilog that `generate` writes."""

import math
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import click

from mark1.commands import common
from mark1.common.progress import progress
from mark1.common.validation import type_checked
from mark1.data.sources import Data
from mark1.design.prepare import ModelSource, describe
from mark1_golden import InputError

if TYPE_CHECKING:
    from mark1_fpga.formal import Finding

DEFAULT_TIMEOUT = 300.0


@dataclass(frozen=True, eq=False)
class Proofs(common.DesignResult):
    properties: list["Finding"]

    @property
    def proved(self) -> bool:
        """Nothing failed or timed out. Each property says whether its own check was a proof."""
        return all(found.ok for found in self.properties)

    def to_json(self) -> dict[str, Any]:
        properties = [asdict(found) for found in self.properties]
        return super().to_json() | {"proved": self.proved, "properties": properties}

    def summary(self) -> list[tuple[str, str]]:
        rows = []
        for found in self._claims:
            remarks = [found.detail, found.scope and f"on {found.scope}"]
            lines = [f"{found.outcome}: {found.claim}", *(f"  {r}" for r in remarks if r)]
            rows.append((found.name, "\n".join(lines)))
        return rows

    def __str__(self) -> str:
        return f"{super().__str__()}\n\n{self._tally()}"

    @property
    def _claims(self) -> list["Finding"]:
        return [found for found in self.properties if found.outcome != "does not apply"]

    def _tally(self) -> str:
        """Whatever failed, timed out or is only bounded is not proved either."""
        claims = self._claims
        proved = [found for found in claims if found.outcome == "proved"]
        on_a_model = sum(found.is_on_a_model for found in proved)
        return (
            f"Of {len(claims)} properties: {len(proved) - on_a_model} proved on this very core, "
            f"{on_a_model} on a scale model, {len(claims) - len(proved)} not at all."
        )


@type_checked
def prove(
    data: Data | None = None,
    *,
    timeout: float = DEFAULT_TIMEOUT,
    model: ModelSource | None = None,
    **options: Any,
) -> Proofs:
    """Prove a core's properties, in at most `timeout` seconds each.

    The other keywords are the command line's options.
    """
    from mark1_fpga.formal import findings

    if not (0 < timeout < math.inf):
        raise InputError(f"the time-out must be a positive number of seconds, not {timeout!r}")
    design = describe(data, model=model, **options)
    with progress("proving", 1, "properties") as bar:
        found = findings(design.machine, timeout, progress=bar.reach)
    return Proofs(design, found)


@common.command("prove", "model timeout rule bus serial frozen minimal inputs classes as_json")
@click.argument("data", required=False)
@click.option(
    "--timeout",
    type=float,
    default=DEFAULT_TIMEOUT,
    metavar="SECONDS",
    help=f"The most time for each property. Default: {DEFAULT_TIMEOUT:g}.",
)
@common.design_options
def command(data: str | None, as_json: bool, **options: Any) -> None:
    """Prove that a core cannot overflow, wrap or lose a sample."""
    proofs = prove(data, **options)
    common.show(proofs, as_json)
    if not proofs.proved:
        raise click.exceptions.Exit(1)
