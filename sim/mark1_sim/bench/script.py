"""A script is stimulus, a record is the core's response, and a link carries both."""

from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from mark1_golden import Machine, Raw
from mark1_hdl.buses import bus_of
from mark1_hdl.buses.layout import FIRST, KEEP, LEARN


class Ending(IntEnum):
    """What the link does after a script's last beat."""

    MORE = 0
    """The next script follows with no gap, so the last results arrive during that one."""
    DRAIN = 1
    """Wait for every result."""
    RESET = 2
    """Reset the core as soon as the last beat is in, with samples still in flight."""
    TAKEN = 3
    """Return as soon as the core has accepted the last beat."""


class Stalls(NamedTuple):
    """In how many clocks out of 256 the source is idle, and the sink applies back-pressure.

    Above 128, the sink also waits for valid before it raises ready. That hangs a core whose valid
    waits for ready.
    """

    source: int = 0
    sink: int = 0


class Access(NamedTuple):
    """A weight read or load, requested once the core has accepted `after` beats of the script."""

    after: int
    unit: int
    input: int
    load: int | None = None
    vector: int = 0


DUE = 4
"""Beside a beat's flags, and for the bench alone: a result must follow this beat."""


def row_values(machine: Machine) -> int:
    """In a row of a script, which is all that goes into one answer."""
    return machine.sensors * machine.time_steps


def row_beats(machine: Machine) -> int:
    return machine.port_beats * machine.time_steps


class Sent(NamedTuple):
    """A script's samples as they enter the core. Of frames, these are the time steps."""

    inputs: Raw
    labels: Raw
    flags: Raw
    due: NDArray[np.bool_]
    """Which have a result."""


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
    keep: NDArray[np.bool_] | bool = False
    """Which samples the trainer should store."""
    clear: bool = False
    """Empty the trainer's memory first."""
    train: int | None = None
    """Start or continue a training run of at most this many epochs, and send no samples."""
    reset_after: int = 0
    """How many clocks into the training run the reset comes, if the ending is a reset."""
    rate_shift: int | None = None
    """For a bus: the rate shift to set before the samples."""
    rescalings: tuple[tuple[int, int, int], ...] = ()
    """For a bus: an input, its gain and its offset, for each rewrite before the samples."""
    learning: bool = True
    """For a bus: the LEARNING register, while the samples enter."""
    corrupted: bool = False
    """For a bus: send a damaged copy before each sample. The core must drop and count it."""

    @classmethod
    def empty(cls, machine: Machine) -> Self:
        inputs = np.empty((0, row_values(machine)), machine.sensor_format.dtype)
        return cls(inputs, np.empty(0, np.int64), np.empty(0, np.bool_))

    def part(self, start: int, end: int | None) -> Self:
        """The same script with only these samples."""
        rows, keep = slice(start, end), np.full(len(self.labels), self.keep)
        return replace(
            self,
            inputs=self.inputs[rows],
            labels=self.labels[rows],
            learn=self.learn[rows],
            keep=keep[rows],
        )

    def without(self, absent: frozenset[str]) -> Self:
        """As much of the script as a core that lacks these ports can play."""
        learn, accesses, (source, sink) = self.learn, self.accesses, self.stalls
        if "sample_learn" in absent:
            learn = np.ones_like(learn)
        if "weight_valid" in absent:
            accesses = ()
        if "weight_write" in absent:
            accesses = tuple(access._replace(load=None) for access in accesses)
        if "weight_unit" in absent:
            accesses = tuple(access._replace(unit=0) for access in accesses)
        if "sample_ready" in absent and accesses:  # it cannot keep samples out during an access
            accesses, source = tuple(access._replace(after=0) for access in accesses), 0
        if absent & {"sample_ready", "result_ready"}:
            sink = 0
        return replace(self, learn=learn, accesses=accesses, stalls=Stalls(source, sink))

    def sent(self, machine: Machine) -> Sent:
        """A frame that goes on from the one before sends only its last hop, as a converter would.
        Any other begins a recording, and so do all where accesses are placed among their beats."""
        flags = LEARN * self.learn + KEEP * self.keep
        if not (layer := machine.frames):
            return Sent(self.inputs, self.labels, flags, np.ones(len(flags), np.bool_))
        frames = self.inputs.reshape(-1, layer.length, layer.sensors)
        shared, goes_on = layer.length - layer.hop, np.zeros(len(frames), np.bool_)
        if not self.accesses:
            goes_on[1:] = (frames[1:, :shared] == frames[:-1, layer.hop :]).all(axis=(1, 2))
            goes_on[1:] &= (np.diff(self.labels) == 0) & (np.diff(flags) == 0)
        rows, times = np.nonzero(np.arange(layer.length) >= shared * goes_on[:, None])
        flags = flags[rows] & LEARN | FIRST * ((times == 0) & ~goes_on[rows])
        return Sent(frames[rows, times], self.labels[rows], flags, times == layer.length - 1)

    def beats(self, machine: Machine) -> tuple[Raw, Raw, Raw]:
        """Each beat's lanes, label and flags, with `DUE`. Spare lanes carry ones."""
        per_sample, lanes, sent = machine.port_beats, machine.port_lanes, self.sent(machine)
        data = np.full((len(sent.inputs), per_sample * lanes), -1, machine.sensor_format.dtype)
        data[:, : machine.sensors] = sent.inputs
        flags, end = sent.flags.repeat(per_sample), len(data) * per_sample - self.unsent
        flags[per_sample - 1 :: per_sample] += DUE * sent.due
        return data.reshape(-1, lanes)[:end], sent.labels.repeat(per_sample)[:end], flags[:end]

    def packed(self, machine: Machine) -> list[bytes]:
        """Each whole sample, laid out as the machine's bus carries it."""
        layout, step = bus_of(machine).sample_layout(machine), machine.port_beats
        assert layout, "only a bus carries samples as bytes"
        lanes, labels, flags = (part.tolist() for part in replace(self, unsent=0).beats(machine))
        starts = range(0, len(lanes), step)
        words = (layout.pack(lanes[i : i + step], labels[i], flags[i] & ~DUE) for i in starts)
        return [word.to_bytes(layout.size, "little") for word in words]


CLOCK, CLASS, UPDATED, FIRST_SUM = range(4)
"""The columns of a record's results."""


@dataclass(frozen=True)
class Record:
    """The core's outputs while one script played."""

    results: Raw
    """One row for each result: the clock of its transfer, its class, `updated`, and the sums."""
    trace: Raw
    """A row for each beat of an update: each unit's lanes and then its bias."""
    accesses: Raw
    """One row for each access: the number of the script's beats before it, and the weight read."""
    fault: str | None = None
    """Why the script stopped early."""
    training: bool = False
    """The training run is not over. A long run comes in records of about `RECORD_ROWS` rows."""


RECORD_ROWS = 1 << 13


def table(rows: list[list[int]], columns: int) -> Raw:
    return np.array(rows, np.int64).reshape(-1, columns)


class Fault(StrEnum):
    """Why a script can stop early. The Verilog player numbers these from 1."""

    HUNG = "the core hung: it took no beat and gave no result for too long"
    UNKNOWN_FLAG = "a valid or ready output is X or Z"
    UNKNOWN_RESULT = "the result has X or Z bits"
    UNKNOWN_TRACE = "the updated weights have X or Z bits"
    UNKNOWN_WEIGHT = "the weight that was read has X or Z bits"
    UNSTABLE = "a result changed or went away before it was taken"
    EXTRA_RESULT = "the core gave more results than it had samples"
    SPURIOUS_READY = "weight_ready or train_ready was high with nothing asked"


class Link(Protocol):
    """A way to reach a core that has just been reset."""

    traced: bool
    """The link sees the trace ports: the weights after each update, and the trainer's results."""

    async def play(self, script: Script) -> Record: ...

    async def read(self, port: str) -> int | None:
        """A status output, such as a counter. None if it has X or Z bits."""

    async def busy_clocks(self) -> int:
        """Clocks from the first beat after reset to the latest result, or of the training run."""
