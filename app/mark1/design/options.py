"""What a user can say about a machine. Each field is a command-line option and a keyword."""

import re
from copy import copy
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mark1.common.schema import Between, OneOf, check_fields, flag_of, given
from mark1.data import Scale
from mark1_fpga.flow.targets import TARGETS
from mark1_golden import RULES, Classic, Frozen, Hinge, InputError, Rule
from mark1_golden.layers.conditioning import MAX_RAW_BITS
from mark1_golden.layers.frames import TAPS
from mark1_golden.layers.tables import MAX_TABLE_BITS, check_size
from mark1_golden.limits import MAX_BITS, MAX_DELAY, MAX_FRAC, MAX_INPUTS, MAX_MEMORY, MAX_PIPELINE
from mark1_golden.machine import BUSES, STREAM_BITS

LARGEST_VALUE = 1e18
"""Of a weight or a margin: about what the widest register holds."""

TABLE_BITS = 6
TABLE_EPOCHS = 20
"""Tables learn quickly, and then go on to learn the noise."""

WIRING = ("retina", "window", "connections", "a_threshold")
FRAMING = ("frame", "hop", "channels")
LAYERS = ("tables", "table_bits", "a_units", *WIRING, *FRAMING)
CLASSIC_OPTIONS = ("rate", "margin", "fire", "init", "preset")
"""With one of these, the default rule is classic under any scaling."""
CIRCUIT = (
    *("lanes", "pipeline", "serial", "target", "bus", "stream_bits"),
    *("minimal", "on_chip", "memory"),
)
NOT_IN_A_MODEL = (*CIRCUIT, "delay", "reshuffle", "seed", "raw_inputs", "raw_bits")
"""A core has these, and a model file does not."""
RULE_SETTINGS = sorted({name for rule in RULES.values() for name in rule.settings()})
RULE_OPTIONS = {name: each for rule in RULES.values() for name, each in rule.options().items()}
_EPOCHS = f"{Rule.EPOCHS}" + "".join(
    f", and {rule.EPOCHS:,} for {name}"
    for name, rule in RULES.items()
    if rule.EPOCHS != Rule.EPOCHS
)

Options = TypeVar("Options")


class Preset(NamedTuple):
    options: dict[str, Any]
    """For those that are not given."""
    inputs: int
    classes: int
    """With the inputs, which are black or white, these stand in for DATA."""


PRESETS = {
    "mark1": Preset(
        {"a_units": 512, "retina": "20x20", "scale": "none", "weight_bits": 8},
        inputs=400,
        classes=8,
    )
}


def _with_rule_options(cls: type[Options]) -> type[Options]:
    """Adds a field for each option that a rule declares."""
    for name, setting in RULE_OPTIONS.items():
        allowed = setting.allowed
        if isinstance(allowed, range):
            cls.__annotations__[name] = Annotated[int | None, Between(allowed[0], allowed[-1])]
        else:
            cls.__annotations__[name] = Annotated[str | None, OneOf(allowed)]
        setattr(cls, name, field(default=None, metadata={"help": setting.help}))
    return cls


@dataclass(frozen=True, kw_only=True)
@_with_rule_options
class MachineOptions:
    """The string under a field is its help. None leaves the choice to the data."""

    rule: Annotated[str | None, OneOf(RULES)] = None
    """The learning rule. Default: hinge under standard scaling or with --tables, unless --rate,
    --margin, --fire or --init is given, and else classic."""
    rate: Annotated[float | None, Between(1e-12, 1e12)] = None
    """The learning rate, rounded to 8 significant bits. Default: 1. Hinge sets its own."""
    epochs: Annotated[int | None, Between(1, 1_000_000)] = field(
        default=None,
        metadata={
            "help": f"The most passes over the data. Default: {_EPOCHS}. "
            f"Tables take {TABLE_EPOCHS}."
        },
    )
    fire: Literal["gt", "ge"] | None = None
    """Fire when the sum is greater than 0 (the default), or also when it equals 0."""
    margin: Annotated[float | None, Between(0, LARGEST_VALUE)] = None
    """Update unless the sum is on the right side by more than this. 0 is scikit-learn's rule,
    and the default for averaged and voted. Hinge's is 4, or 8 with more than 32 inputs."""
    init: str | ArrayLike | None = None
    """Initial weights in the data's units, as W1,...,WN,BIAS for each output unit, or "random".
    Default: zeros."""
    balance: bool = False
    """Rare classes count for as much as common ones. It implies --rule hinge."""
    frozen: bool = False
    """Fix the weights and leave out the update unit. They come from --init or --model, or else
    from training on the data first."""
    shuffle: bool | None = None
    """Shuffle the samples once. Default: with standard scaling only."""
    seed: Annotated[int, Between(0, 2**64 - 1)] = 0
    """Seeds the shuffles, random weights, the association layer and the bench's stalls."""
    scale: Scale | None = None
    """Centre and scale each feature, or feed values as they are. Default: standard, but none for
    shapes, for and, or, xor and watermelon except under maxover, and for --frozen --init on
    whole numbers."""
    input_bits: Annotated[int | None, Between(1, MAX_BITS)] = None
    """Bits of an input, sign included. Default: from the data."""
    input_frac: Annotated[int | None, Between(0, MAX_FRAC)] = None
    """How many of them are below the binary point."""
    weight_bits: Annotated[int | None, Between(1, MAX_BITS)] = None
    """Bits of a weight, sign included. Default: 16, or 8 with tables, or enough to leave two
    spare."""
    weight_frac: Annotated[int | None, Between(0, MAX_FRAC)] = None
    """How many of them are below the binary point."""
    lanes: Annotated[int | None, Between(1, MAX_INPUTS)] = None
    """Inputs, or tables, handled per clock. Changes cycles and area, never a result."""
    pipeline: Annotated[int | None, Between(0, MAX_PIPELINE)] = None
    """Register stages; 0 learns in one clock. Changes cycles and area, never a result."""
    serial: bool = False
    """One multiplier for the whole core, whatever its inputs and classes: the least area, at one
    clock for each weight. Changes cycles and area, never a result."""
    delay: int | str = 0
    """An update takes effect this many samples late, so that none costs a clock. "auto" is the
    least that never stalls this core."""
    target: Annotated[str | None, OneOf(TARGETS)] = None
    """Use the registers in this part's DSPs, and by default as many lanes as it has room for.
    Without it the Verilog is portable, and synth measures it on the ecp5-25k."""
    bus: Annotated[str, OneOf(BUSES)] = "none"
    """Put the core behind this bus, with registers and an interrupt."""
    stream_bits: Annotated[int | None, Between(STREAM_BITS[0], STREAM_BITS[-1])] = None
    """With --bus axi, the width of TDATA: a power of two. Default: one transfer for a beat, and one
    for a result."""

    minimal: bool = False
    """Only the accumulator, comparator and update unit, with the seven ports that learning needs.
    It implies --rule classic."""
    on_chip: bool = False
    """Add the trainer, which stores the samples and runs the epochs on the chip. Pocket and maxover
    always have it."""
    memory: Annotated[int | None, Between(1, MAX_MEMORY)] = None
    """Add a trainer that holds this many samples. Default: the data's, up to a power of two."""
    reshuffle: bool = False
    """Take a fresh order each epoch, as the pocket always does."""
    frame: Annotated[int | None, Between(TAPS, MAX_INPUTS)] = None
    """The rows are time steps of a signal, and a sample is this many of them. Association units
    slide along it, and their firings are counted."""
    hop: Annotated[int | None, Between(1, MAX_INPUTS)] = None
    """Time steps from one frame to the next. Default: half a frame."""
    channels: Annotated[int | None, Between(1, MAX_INPUTS)] = None
    """Each row holds a whole frame, of this many interleaved channels."""
    tables: Annotated[int | None, Between(1, MAX_INPUTS // 2)] = None
    """Learn this many tables of weights, each addressed by a few comparisons of the inputs. They
    learn curved boundaries, with no multiplier. Try 128."""
    table_bits: Annotated[int | None, Between(1, MAX_TABLE_BITS)] = None
    """The comparisons that address a table. Default: 6."""
    a_units: Annotated[int | None, Between(1, MAX_INPUTS)] = None
    """Put this many fixed, random association units before the learning units. Default for
    frames: 256."""
    retina: str | tuple[int, int] | None = None
    """The inputs are an image of WIDTHxHEIGHT, row by row, and each association unit is wired
    within a window of it."""
    window: Annotated[int | None, Between(1, MAX_INPUTS)] = None
    """The side of that window. Default: 8."""
    connections: str | tuple[int, int] | None = None
    """An association unit's EXCITATORY,INHIBITORY connections. Default: 4,3, but 4,4 on a
    black-and-white retina."""
    a_threshold: Annotated[float | None, Between(-LARGEST_VALUE, LARGEST_VALUE)] = None
    """The association units' threshold. Default: drawn for each, but 2 on a black-and-white
    retina."""
    preset: Annotated[str | None, OneOf(PRESETS)] = None
    """mark1 is the Mark I: a 20x20 retina, 512 association units and 8 response units."""
    raw_inputs: bool = False
    """Scale on the chip, so that the core takes the data's own whole numbers."""
    raw_bits: Annotated[int | None, Between(1, MAX_RAW_BITS)] = None
    """Bits of such a number, which is signed. Default: 16, or as many as the data needs."""

    def __post_init__(self) -> None:
        check_fields(self)
        for name, value in PRESETS[self.preset].options.items() if self.preset else ():
            if getattr(self, name) is None:
                object.__setattr__(self, name, value)
        self.given_weights()
        self.delay_samples()
        self.pair("retina")
        self.pair("connections")
        self._check_frames()
        self._check_tables()
        self._refuse_unused()

    def with_rule(self, scale: Scale) -> Self:
        """With the default rule for this scaling, unless one was given."""
        if self.rule:
            return self
        hinge = scale == "standard" and not self._implies_classic
        chosen = copy(self)  # `replace` would check every option again
        object.__setattr__(chosen, "rule", Hinge.NAME if hinge else self.learner.NAME)
        return chosen

    @property
    def learner(self) -> type[Rule]:
        """The rule of --rule. Where the scaling may choose it, ask `with_rule` first."""
        if self.rule:
            return RULES[self.rule]
        return Hinge if self.balance or (self.tables and not self._implies_classic) else Classic

    @property
    def _implies_classic(self) -> bool:
        return self.minimal or any(getattr(self, name) is not None for name in CLASSIC_OPTIONS)

    @property
    def learning_rate(self) -> float:
        return self.rate or 1.0

    @property
    def epoch_limit(self) -> int:
        return self.epochs or (TABLE_EPOCHS if self.tables else self.learner.EPOCHS)

    @property
    def core_rule(self) -> type[Rule]:
        """With --frozen, --rule only finds the weights."""
        return Frozen if self.frozen else self.learner

    @property
    def rule_options(self) -> dict[str, Any]:
        """Those of `RULE_OPTIONS` that were given."""
        return given({name: getattr(self, name) for name in RULE_OPTIONS})

    def scale_for(self, default: Scale) -> Scale:
        needed = self.raw_inputs or (self.learner.NEEDS_SCALING and not self.a_units)
        return self.scale or ("standard" if needed else default)

    def delay_samples(self) -> int | None:
        """None for "auto"."""
        if self.delay == "auto":
            return None
        if not re.fullmatch(r"[0-9]{1,3}", str(self.delay)) or int(self.delay) > MAX_DELAY:
            raise InputError(f'--delay must be "auto" or from 0 to {MAX_DELAY}, not {self.delay!r}')
        return int(self.delay)

    def pair(self, name: Literal["retina", "connections"]) -> tuple[int, int] | None:
        text = getattr(self, name)
        if text is None:
            return None
        numbers = re.fullmatch(r"(\d{1,5}) *[x,] *(\d{1,5})", str(text).lower().strip("() "))
        if not numbers:
            example = "20x20" if name == "retina" else "4,4"
            raise InputError(f"{flag_of(name)} must be two numbers, as in {example}, not {text!r}")
        return int(numbers[1]), int(numbers[2])

    def _check_frames(self) -> None:
        if not (self.frame or self.channels):
            if self.hop:
                raise InputError("--hop needs --frame")
            return
        for name in "preset", "tables", "init", *WIRING:
            if getattr(self, name) is not None:
                raise InputError(f"{flag_of(name)} cannot go with --frame or --channels")

    def _check_tables(self) -> None:
        if not self.tables:
            return
        check_size(self.tables, self.table_bits or TABLE_BITS)
        for name in "preset", "a_units", "init":
            if getattr(self, name) is not None:
                raise InputError(f"--tables cannot go with {flag_of(name)}")
        if not self.learner.TAKES_TABLES:
            rules = " or ".join(name for name, rule in RULES.items() if rule.TAKES_TABLES)
            raise InputError(f"tables learn by --rule {rules}, and not {self.rule}")

    def _refuse_unused(self) -> None:
        """An option that would do nothing is a mistake."""
        needs = dict.fromkeys(WIRING, "a_units")
        for name, other in (needs | {"raw_bits": "raw_inputs", "table_bits": "tables"}).items():
            if getattr(self, name) is not None and not getattr(self, other):
                raise InputError(f"{flag_of(name)} needs {flag_of(other)}")
        for name in RULE_SETTINGS:
            value = getattr(self, name)
            changed = value not in (getattr(MachineOptions, name), getattr(Rule, name, None))
            if changed and name not in self.learner.settings():
                rules = " or ".join(key for key, rule in RULES.items() if name in rule.settings())
                own = f", and not {self.learner.NAME}" if self.rule or self.balance else ""
                raise InputError(f"{flag_of(name)} is for --rule {rules}{own}")
        for name in self.rule_options:
            if (settled := RULE_OPTIONS[name].settles) and settled in self.rule_options:
                raise InputError(
                    f"{flag_of(settled)} cannot go with {flag_of(name)}, which settles it"
                )

    @property
    def random_init(self) -> bool:
        return isinstance(self.init, str) and self.init == "random"

    def given_weights(self) -> NDArray[np.float64] | None:
        """The numbers of `init`, in one row."""
        if self.init is None or self.random_init:
            return None
        try:
            numbers = self.init.split(",") if isinstance(self.init, str) else self.init
            weights = np.array(numbers, np.float64).ravel()
        except (TypeError, ValueError, OverflowError):
            raise InputError(
                f'--init must be "random" or numbers, as in 1,1,-1.5, not {self.init!r}'
            ) from None
        if not (abs(weights) <= LARGEST_VALUE).all():
            raise InputError(f"--init must be finite numbers of at most {LARGEST_VALUE:g}")
        return weights
