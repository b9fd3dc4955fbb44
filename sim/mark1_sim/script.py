"""What a bench asks of a core, what it sees in return, and the link that carries both."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from mark1_golden import Machine, Raw


class Ending(IntEnum):
    MORE = 0
    """The next script follows with no gap, so the last results arrive during that one."""
    DRAIN = 1
    """Wait for every result."""
    RESET = 2
    """Reset the core as soon as the last beat is in, with samples still in flight."""


class Stalls(NamedTuple):
    """In how many clocks of 256 the source holds back a beat, and the sink refuses a result."""

    source: int = 0
    sink: int = 0


class Access(NamedTuple):
    """A weight access, asked for once `after` beats of the script have been taken."""

    after: int
    unit: int
    input: int
    load: int | None = None


@dataclass(frozen=True)
class Script:
    inputs: Raw
    labels: Raw
    learn: NDArray[np.bool_]
    accesses: tuple[Access, ...] = ()
    stalls: Stalls = Stalls()  # noqa: RUF009 (it is a tuple)
    ending: Ending = Ending.DRAIN
    unsent: int = 0
    """Beats that a reset cuts off the last sample."""

    def beats(self, machine: Machine) -> tuple[Raw, Raw, NDArray[np.bool_]]:
        """Each beat's lanes, label and learn flag. Spare lanes carry ones, to be ignored."""
        per_sample, lanes = machine.beats, machine.lane_count
        data = np.full((len(self.inputs), per_sample * lanes), -1, machine.input_format.dtype)
        data[:, : machine.inputs] = self.inputs
        sent = len(self.inputs) * per_sample - self.unsent
        return (
            data.reshape(-1, lanes)[:sent],
            self.labels.repeat(per_sample)[:sent],
            self.learn.repeat(per_sample)[:sent],
        )


@dataclass(frozen=True)
class Record:
    """All that the core put out while one script played."""

    results: Raw
    """A row a result: the clock in which it was taken, its class, `updated`, and the sums."""
    trace: Raw
    """A row for each beat of an update: each unit's lanes and then its bias."""
    accesses: Raw
    """A row an access: how many of the script's beats went before it, and the weight read."""
    fault: str | None = None
    """Why the script stopped early."""


FAULTS = (
    None,
    "the core hung: it took no beat and gave no result for too long",
    "a valid or ready output is X or Z",
    "the result has X or Z bits",
    "the updated weights have X or Z bits",
    "the weight that was read has X or Z bits",
    "a result changed or went away before it was taken",
    "the core gave more results than it had samples",
)


class Link(Protocol):
    """A way to reach a core that has just been reset."""

    async def play(self, script: Script) -> Record: ...

    async def read(self, port: str) -> int | None:
        """A status output, such as a counter. None if it has X or Z bits."""

    async def busy_clocks(self) -> int:
        """From the first beat after the last reset to the latest result."""
