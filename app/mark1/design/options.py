"""What a user can say about a machine. Each field is a command-line option and a keyword."""

import re
from copy import copy
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mark1.common.schema import Checked, between, flag_of, given, one_of
from mark1.data import Scale
from mark1_fpga.flow.targets import TARGETS
from mark1_golden import RULES, Classic, Frozen, Hinge, InputError, Maxover, Rule
from mark1_golden.layers.conditioning import MAX_RAW_BITS
from mark1_golden.layers.frames import TAPS
from mark1_golden.layers.tables import MAX_TABLE_BITS, check_size
from mark1_golden.limits import MAX_BITS, MAX_DELAY, MAX_FRAC, MAX_INPUTS, MAX_MEMORY, MAX_PIPELINE
from mark1_golden.machine import BUSES, STREAM_BITS

LARGEST_VALUE = 1e18
"""The limit on a weight or a margin, which is about what the widest register holds."""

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
"""The options that describe a core but are not saved in a model file."""
RULE_SETTINGS = sorted({name for rule in RULES.values() for name in rule.settings()})
RULE_OPTIONS = {name: each for rule in RULES.values() for name, each in rule.options().items()}
_EPOCHS_HELP = (
    f"The most passes over the data. Default: {Rule.EPOCHS}, but {TABLE_EPOCHS} for tables and "
    f"{Maxover.EPOCHS:,} for maxover."
)


class Preset(NamedTuple):
    options: dict[str, Any]
    """Defaults for the options that are not given."""
    inputs: int
    classes: int
    """The shape of the core if there is no DATA. Its inputs are then black or white."""


PRESETS = {
    "mark1": Preset(
        {"a_units": 512, "retina": "20x20", "scale": "none", "weight_bits": 8},
        inputs=400,
        classes=8,
    )
}


def _rule_option(name: str) -> Any:
    """A field with the range and the help that the rule declares for it."""
    allowed, text = RULE_OPTIONS[name].allowed, RULE_OPTIONS[name].help
    if isinstance(allowed, range):
        return between(allowed[0], allowed[-1], text=text)
    return one_of(allowed, text=text)


@dataclass(kw_only=True, eq=False, repr=False)
class MachineKeywords:
    """The options as they were given, which are also the estimator's parameters.

    The string under a field is its help. None leaves the choice to the data.
    """

    rule: str | None = one_of(RULES)
    """The learning rule. Default: hinge for scaled data and for tables, but classic for unscaled
    data, or if you give --rate, --margin, --fire or --init."""
    rate: float | None = between(1e-12, 1e12)
    """The learning rate, rounded to 8 significant bits. Default: 1. Hinge sets its own."""
    epochs: int | None = between(1, 1_000_000, text=_EPOCHS_HELP)
    fire: Literal["gt", "ge"] | None = None
    """Fire when the sum is greater than 0 (the default), or also when it equals 0."""
    margin: float | None = between(0, LARGEST_VALUE)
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
    seed: int = between(0, 2**64 - 1, default=0)
    """Seeds the shuffles, random weights, the association layer and the bench's stalls."""
    scale: Scale | None = None
    """Centre and scale each feature (standard), or feed the values as they are (none). Default:
    standard. It is none for the built-in truth tables, watermelon and shapes, unless the rule needs
    scaling, and for --frozen --init on whole numbers."""
    input_bits: int | None = between(1, MAX_BITS)
    """Bits of an input, sign included. Default: from the data."""
    input_frac: int | None = between(0, MAX_FRAC)
    """How many of an input's bits are below the binary point."""
    weight_bits: int | None = between(1, MAX_BITS)
    """Bits of a weight, sign included. Default: 16, or 8 with tables, and more if training would
    leave fewer than two bits spare."""
    weight_frac: int | None = between(0, MAX_FRAC)
    """How many of a weight's bits are below the binary point."""
    lanes: int | None = between(1, MAX_INPUTS)
    """Inputs, or tables, handled per clock. Changes cycles and area, never a result."""
    pipeline: int | None = between(0, MAX_PIPELINE)
    """Register stages; 0 learns in one clock. Changes cycles and area, never a result."""
    serial: bool = False
    """One multiplier for the whole core, whatever its inputs and classes: the least area, at one
    clock for each weight. Changes cycles and area, never a result."""
    delay: int | str = 0
    """An update takes effect this many samples late, so that none costs a clock. "auto" is the
    least that never stalls this core."""
    target: str | None = one_of(TARGETS)
    """The FPGA to build for. The core then uses the registers in its DSPs, and as many lanes as
    fit. Without this the Verilog is portable, and synth measures it on the ecp5-25k."""
    bus: str = one_of(BUSES, default="none")
    """Put the core behind this bus, with registers and an interrupt."""
    stream_bits: int | None = between(STREAM_BITS[0], STREAM_BITS[-1])
    """With --bus axi, the width of TDATA: a power of two. Default: one transfer for a beat, and one
    for a result."""

    minimal: bool = False
    """Only the accumulator, comparator and update unit, with the seven ports that learning needs.
    It implies --rule classic."""
    on_chip: bool = False
    """Add the trainer, which stores the samples and runs the epochs on the chip. Pocket and maxover
    always have it."""
    memory: int | None = between(1, MAX_MEMORY)
    """Add a trainer that holds this many samples. Default: the data's, up to a power of two."""
    reshuffle: bool = False
    """Shuffle the samples again for each epoch, as the pocket rule always does."""
    frame: int | None = between(TAPS, MAX_INPUTS)
    """The rows are time steps of a signal, and a sample is this many of them. Association units
    slide along it, and their firings are counted."""
    hop: int | None = between(1, MAX_INPUTS)
    """Time steps from one frame to the next. Default: half a frame."""
    channels: int | None = between(1, MAX_INPUTS)
    """Each row holds a whole frame, of this many interleaved channels."""
    tables: int | None = between(1, MAX_INPUTS // 2)
    """Learn this many tables of weights, each addressed by a few comparisons of the inputs. They
    learn curved boundaries, with no multiplier. Try 128."""
    table_bits: int | None = between(1, MAX_TABLE_BITS)
    """The number of comparisons that make up a table's address. Default: 6."""
    a_units: int | None = between(1, MAX_INPUTS)
    """Put this many fixed, random association units before the learning units. Default for
    frames: 256."""
    retina: str | tuple[int, int] | None = None
    """The inputs are an image of WIDTHxHEIGHT, row by row, and each association unit is wired
    within a window of it."""
    window: int | None = between(1, MAX_INPUTS)
    """The side of an association unit's window on the retina, in pixels. Default: 8."""
    connections: str | tuple[int, int] | None = None
    """An association unit's EXCITATORY,INHIBITORY connections. Default: 4,3, but 4,4 on a
    black-and-white retina."""
    a_threshold: float | None = between(-LARGEST_VALUE, LARGEST_VALUE)
    """The association units' threshold. Default: drawn for each, but 2 on a black-and-white
    retina."""
    preset: str | None = one_of(PRESETS)
    """mark1 is the Mark I: a 20x20 retina, 512 association units and 8 response units."""
    raw_inputs: bool = False
    """Scale on the chip, so that the core takes the data's own whole numbers."""
    raw_bits: int | None = between(1, MAX_RAW_BITS)
    """Bits of a raw input, which is signed. Default: 16, or as many as the data needs."""
    goal: str | None = _rule_option("goal")
    count_bits: int | None = _rule_option("count_bits")
    vectors: int | None = _rule_option("vectors")
    forget: int | None = _rule_option("forget")


@dataclass(kw_only=True, eq=False)
class MachineOptions(MachineKeywords, Checked):
    """The options once they are checked, and what follows from them."""

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, value in PRESETS[self.preset].options.items() if self.preset else ():
            if getattr(self, name) is None:
                setattr(self, name, value)
        self.given_weights()
        self.delay_samples()
        self.pair("retina")
        self.pair("connections")
        self._check_frames()
        self._check_tables()
        self._refuse_unused()

    def with_rule(self, scale: Scale) -> Self:
        """The same options with `rule` filled in, from the scaling if it was not given."""
        if self.rule:
            return self
        hinge = scale == "standard" and not self._implies_classic
        chosen = copy(self)  # `replace` would check every option again
        chosen.rule = Hinge.NAME if hinge else self.learner.NAME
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
        """The rule in the circuit. With --frozen, `learner` only finds the weights."""
        return Frozen if self.frozen else self.learner

    @property
    def rule_options(self) -> dict[str, Any]:
        """Those of `RULE_OPTIONS` that were given."""
        return given({name: getattr(self, name) for name in RULE_OPTIONS})

    def scale_for(self, default: Scale) -> Scale:
        needed = self.raw_inputs or (self.learner.NEEDS_SCALING and not self.a_units)
        return self.scale or ("standard" if needed else default)

    def delay_samples(self) -> int | None:
        """--delay as a number, or None for "auto"."""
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
