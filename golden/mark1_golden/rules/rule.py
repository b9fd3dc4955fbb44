"""What every rule says about itself. Its options, sizing and saved form all follow from this.

A rule is a frozen dataclass. Its fields are its settings, and the state that it has at reset.
"""

from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from mark1_golden.errors import InputError, require_range
from mark1_golden.fixed import Format, Raw, Rows
from mark1_golden.network import Network


@dataclass(frozen=True)
class Setting:
    """How a field of a rule appears as an option. Its allowed values hold for the field too."""

    allowed: range | tuple[str, ...]
    help: str
    shapes_state: bool = False
    """The learned state is laid out by this setting, so a saved model cannot change it."""
    settles: str | None = None
    """Another setting whose value follows from this one, so that only one of them can be given."""

    def check(self, name: str, value: Any) -> None:
        if value is None:
            return
        if isinstance(self.allowed, range):
            require_range(name.replace("_", " "), value, self.allowed[0], self.allowed[-1])
        elif value not in self.allowed:
            raise InputError(f"the {name} must be {' or '.join(self.allowed)}, not {value!r}")


def setting(default: Any, allowed: range | tuple[str, ...], text: str, **more: Any) -> Any:
    """Declares a field that is also a command-line option and a keyword."""
    return field(default=default, metadata={"setting": Setting(allowed, text, **more)})


STATE = {"state": True}
"""The metadata of a field that the rule learns beside the weights."""


class Storage(NamedTuple):
    """The vectors that a rule keeps beside each unit's working weights, each with a count."""

    vectors: int
    format: Format


class Register(NamedTuple):
    """An unsigned number that a rule learns, which the weight port can read and load."""

    name: str
    bits: int
    in_each_unit: bool = False
    added: bool = False
    """The rule's earlier revision lacked it, so a state that such a core saved sets it to 0."""


COUNT_SCALE = 1 << 12


class Task(NamedTuple):
    """What sizing knows of the samples that a rule is to learn from."""

    inputs: Format
    standardised: bool
    """Whether the inputs are centred, and scaled to a deviation of 1."""
    classes: int
    labels: Raw
    """Empty if there is no data."""
    class_weights: tuple[float, ...] = ()
    """How much a sample of each class counts, if that is not left to how rare the class is."""

    def class_counts(self) -> tuple[int, ...]:
        """How common each class is. A class with twice the weight stands for one half as common."""
        if not self.class_weights:
            return tuple(np.bincount(self.labels, minlength=self.classes).tolist())
        parts = np.array(self.class_weights) / max(self.class_weights)
        return tuple(round(COUNT_SCALE / max(part, 1 / COUNT_SCALE)) for part in parts.tolist())


class Rule:
    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    NAME: ClassVar[str]
    EPOCHS: ClassVar[int] = 100
    """The default of --epochs."""
    LEARNS: ClassVar[bool] = True
    LEARNS_FROM_STREAM: ClassVar[bool] = True
    """It learns from each sample as it comes, starting from the initial weights."""
    NEEDS_MEMORY: ClassVar[bool] = False
    """It goes back over the samples, so it needs the on-chip trainer."""
    TAKES_TABLES: ClassVar[bool] = False
    TAKES_DELAY: ClassVar[bool] = False
    NEEDS_SCALING: ClassVar[bool] = False
    STOPS_EARLY: ClassVar[bool] = True
    """Training ends after an epoch with no update."""
    SETTLES: ClassVar[bool] = True
    """Its updates stop once it has learned the data. If they do not, `train` looks for a cause."""
    SETS_RATE: ClassVar[bool] = False
    """It chooses its own rate, by halving each update's step up to `most_shift` times."""
    VOTES: ClassVar[bool] = False
    """It answers by a vote of its kept vectors, so no one vector stands for it."""
    ADVISED_IF_INSEPARABLE: ClassVar[bool] = False

    # The values for a rule that has no field of that name.
    rate: Fraction = Fraction(1)
    margin: int | None = None
    """Raw, in the sum's format. With None, only a wrong answer updates."""
    spare_classes: int = 0
    """The last classes, which start with no weights. While the sum of one is exactly zero, it is
    replaced by the lowest possible, so the class is left out until it has been taught."""
    kept: Rows | None = None
    """By unit and then kept vector: the weights, the bias and the count."""
    registers: tuple[int, ...] = ()
    """The learned numbers that are not weights or counts, in the order of `register_map`."""

    def __post_init__(self) -> None:
        for name, option in self.options().items():
            option.check(name, getattr(self, name))

    def __str__(self) -> str:
        return self.NAME

    @classmethod
    def settings(cls) -> list[str]:
        return [each.name for each in fields(cls) if "state" not in each.metadata]

    @classmethod
    def options(cls) -> dict[str, Setting]:
        """The settings that `setting()` declares, so not the rate, the margin or balance."""
        return {f.name: f.metadata["setting"] for f in fields(cls) if "setting" in f.metadata}

    @classmethod
    def taking(cls, values: Mapping[str, Any]) -> Self:
        """Makes the rule from these values, and ignores those that it has no field for."""
        return cls(**{each.name: values[each.name] for each in fields(cls) if each.name in values})

    @classmethod
    def sized_for(cls, samples: int) -> dict[str, Any]:
        """Defaults of the settings that depend on how many samples it will have learned from."""
        return {}

    def values(self) -> dict[str, Any]:
        """Its settings and its state, as a model file holds them."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def fingerprinted(self) -> dict[str, Any]:
        """What it adds to the machine's fingerprint: its name, and all that is not a default."""
        return {"rule": self.NAME} | {
            each.name: value
            for each in fields(self)
            if (value := getattr(self, each.name)) != getattr(Rule, each.name, each.default)
        }

    def fingerprinted_earlier(self) -> dict[str, Any]:
        """What its earlier revision added to the fingerprint. States that it saved still load."""
        return self.fingerprinted()

    def built_in(self, network: Network) -> dict[str, Any]:
        """The part of `fingerprinted` that the weight port cannot change."""
        return self.fingerprinted() | {"kept": None, "registers": None}

    def check(self, network: Network) -> None:
        if self.NEEDS_MEMORY and not network.memory:
            raise InputError(f"the {self} rule runs only in an on-chip trainer")

    @property
    def converges(self) -> bool:
        """Whether an epoch with no update shows that it has learned every sample."""
        return True

    @property
    def stops_early(self) -> bool:
        return self.STOPS_EARLY and self.converges

    def suited_to(self, task: Task) -> Self:
        """The rule with any settings that it takes from the data before training."""
        return self

    def shuffles(self, network: Network) -> bool:
        return network.reshuffle

    def gain(self, network: Network) -> Fraction:
        """A weight's raw step for each raw unit of its input, before rounding."""
        return self.rate * Fraction(1 << network.weight_format.frac, 1 << network.input_format.frac)

    def margin_on(self, network: Network) -> int | None:
        """The raw margin, for a rule whose default depends on the network."""
        return self.margin

    def most_shift(self, network: Network) -> int:
        """The most times that it halves a step."""
        return 0

    @property
    def count_format(self) -> Format:
        """The format of a kept vector's count."""
        return Format(1, signed=False)

    @property
    def highest_count(self) -> int:
        return self.count_format.highest

    @property
    def register_map(self) -> tuple[Register, ...]:
        return ()

    def storage(self, weights: Format) -> Storage:
        return Storage(0, weights)

    def result_format(self, sums: Format) -> Format:
        return sums

    def ideal_weight_frac(self, inputs: Format) -> int:
        """The weights' fraction bits that make every step exact."""
        return (self.rate / (1 << inputs.frac)).denominator.bit_length() - 1

    def least_weight_frac(self, inputs: Format) -> int:
        """The fewest fraction bits in the weights with which the bias's step is not zero."""
        return (-(-1 // self.rate) - 1).bit_length()

    def weight_whole_bits(self) -> int | None:
        """Bits above the binary point, sign included. None leaves them to a trial run."""
        return None

    def initial_kept(self, network: Network) -> Rows:
        return ()

    def keeping(self, weights: Raw, kept: Raw, registers: Raw) -> Self:
        """The rule whose state at reset is what a model or a core has learned."""
        return self

    def resuming(self, earlier: "Rule", added_frac: int) -> Self:
        """Takes over the state of an earlier rule of its kind, adding fraction bits to weights."""
        if type(earlier) is not type(self):
            return self
        return self.taking(earlier.values() | {key: getattr(self, key) for key in self.settings()})

    def learner(self) -> "Rule":
        """The rule that goes on learning from this one's weights."""
        return self

    def advice_if_inseparable(self) -> list[dict[str, Any]]:
        """Other values of its settings that are worth a try if no plane separates the classes."""
        return []

    def slow_to_adapt(self) -> str | None:
        """Why a deployed core will follow a change in its data slowly or not at all, if so."""
        return None

    def near_limits(self, network: Network) -> tuple[Rows, Self] | None:
        """Weights and state at reset that are a few samples from its model's `late_states`."""
        return None
