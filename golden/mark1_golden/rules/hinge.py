"""The hinge rule: a margin, a joint update of the label's unit and a rival's, and a rate that sets
itself. It is stochastic gradient descent on the multiclass hinge loss (Crammer and Singer, 2001),
with a rival that is drawn from the leaders, and with every rate a power of two.
"""

from collections import namedtuple
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple, Self

from mark1_golden.compiled import Loop, index, inlined, narrow
from mark1_golden.errors import InputError, require_range
from mark1_golden.fixed import Format, Raw, Rows
from mark1_golden.limits import MAX_BITS
from mark1_golden.network import Network
from mark1_golden.neuron import Constants
from mark1_golden.rules.model import Batch, RuleModel, apply_update, sum_units
from mark1_golden.rules.rate_control import (
    GRADUAL_RISE,
    NO_UPDATE,
    OLDEST,
    SLOW_ERROR,
    STATE_BITS,
    WHOLE_SHARE,
    RateControl,
    RateState,
    new_rate_control,
    step_shift,
)
from mark1_golden.rules.rivals import Draw, draw_rival, find_gap
from mark1_golden.rules.rule import STATE, Register, Rule, Task

MARGIN, MANY_INPUTS = 4, 32
"""With more than this many inputs, the margin is doubled."""
MOST_SHIFT = 9
WEIGHT_FRAC, WEIGHT_WHOLE = 11, 3
"""For inputs of about 1: the fraction bits of the smallest step, and a weight's whole bits."""
REVISION = 2
"""The revision of the arithmetic. It is in the fingerprints, so a host refuses an earlier core."""
ADDED_REGISTERS = ("last_label", "repeats")
"""The registers that the first revision lacked."""


@dataclass(frozen=True, kw_only=True)
class Hinge(Rule):
    NAME = "hinge"
    ADVISED_IF_INSEPARABLE = True
    SETTLES = False
    SETS_RATE = True
    TAKES_DELAY = True
    TAKES_TABLES = True

    margin: int | None = None
    """None takes the default of `margin_on`."""
    balance: bool = False
    input_exponent: int = field(default=0, metadata=STATE)
    """A typical input is about 2 to this power. Sizing finds it."""
    class_counts: tuple[int, ...] = field(default=(), metadata=STATE)
    """With `balance`: how many of the training samples so far were of each class."""
    spare_classes: int = field(default=0, metadata=STATE)
    registers: RateState = field(default=RateState(), metadata=STATE)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.registers.check()
        if self.margin is not None and self.margin < 0:
            raise InputError("the margin cannot be negative")
        if abs(self.input_exponent) > MAX_BITS:
            raise InputError(f"the input exponent must be within {MAX_BITS} of zero")

    def check(self, network: Network) -> None:
        x, counts = network.input_format, self.class_counts
        if not 0 <= self.large_bit(network) <= MAX_BITS - 2:
            raise InputError(f"the input exponent {self.input_exponent} does not suit {x} inputs")
        if self.balance and not (len(counts) == network.classes and min(counts) >= 0 < max(counts)):
            raise InputError(
                "--balance needs to know how common each class is, which only training counts: "
                "run mark1 train DATA --balance --out FILE, and use that model"
            )
        require_range("spare classes", self.spare_classes, 0, network.classes - 2)
        widest = max(self.margin_on(network), self.gain(network).denominator << MOST_SHIFT)
        require_range("bits in the margin or in a step", widest.bit_length(), 1, MAX_BITS - 1)

    @property
    def converges(self) -> bool:
        """With balance, an epoch may have violations of the margin and yet no update."""
        return not self.balance

    @property
    def register_map(self) -> tuple[Register, ...]:
        """The last register, the credit, exists only with balance."""
        every = tuple(
            Register(name, bits, added=name in ADDED_REGISTERS)
            for name, bits in STATE_BITS._asdict().items()
        )
        return every if self.balance else every[:-1]

    def margin_on(self, network: Network) -> int:
        """The raw margin, in the sum's format."""
        usual = MARGIN << (network.inputs > MANY_INPUTS)
        if not network.reads_every_weight:  # One for each weight that a sample picks.
            usual = network.features << (network.units == 1)
        frac = network.input_format.frac + network.weight_format.frac
        return usual << frac if self.margin is None else self.margin

    def draw_on(self, network: Network) -> Draw:
        return Draw.for_margin(self.margin_on(network))

    def shares(self, network: Network) -> tuple[int, ...]:
        """By class: the 256ths of its margin violations that update."""
        if not self.balance:
            return (WHOLE_SHARE,) * network.classes
        fewest = min(filter(None, self.class_counts))
        counts = (max(count, fewest) for count in self.class_counts)
        return tuple(max(1, (WHOLE_SHARE * fewest + count // 2) // count) for count in counts)

    def fingerprinted(self) -> dict[str, Any]:
        return super().fingerprinted() | {"revision": REVISION}

    def fingerprinted_earlier(self) -> dict[str, Any]:
        """A fingerprint is made from a `repr`, so the tuple needs its old name and fields."""
        kept = {k: v for k, v in self.registers._asdict().items() if k not in ADDED_REGISTERS}
        earlier = namedtuple("Pace", kept)  # type: ignore[misc]
        return super().fingerprinted() | {"registers": earlier(**kept)}

    def built_in(self, network: Network) -> dict[str, Any]:
        return super().built_in(network) | {"class_counts": self.shares(network)}

    def gain(self, network: Network) -> Fraction:
        """The top rate is 1/2 for inputs of about 1. For the bias and for tables it is 1."""
        if not network.reads_every_weight:
            return super().gain(network)
        return super().gain(network) / 2 / Fraction(4) ** self.input_exponent

    def most_shift(self, network: Network) -> int:
        """The rate is halved no further than leaves a typical input a step of one bit."""
        if not network.reads_every_weight:
            return min(network.weight_format.frac, MOST_SHIFT)
        room = network.weight_format.frac - max(self.input_exponent, 0) - 1
        return min(max(room, 0), MOST_SHIFT)

    def large_bit(self, network: Network) -> int:
        """An input that reaches this bit halves its sample's step, and the next bit does again."""
        return network.input_format.frac + self.input_exponent

    def ideal_weight_frac(self, inputs: Format) -> int:
        return WEIGHT_FRAC + max(self.input_exponent, 0)

    def weight_whole_bits(self) -> int:
        return WEIGHT_WHOLE + max(-self.input_exponent, 0)

    def suited_to(self, task: Task) -> Self:
        """A typical unscaled input is taken to be a quarter of its range, as a standard one is."""
        x, exponent = task.inputs, 0
        if not task.standardised and x.bits > 1:
            exponent = max(x.bits - x.signed - 2, 0) - x.frac
        counts = task.class_counts() if self.balance else ()
        return replace(self, input_exponent=exponent, class_counts=counts)

    def keeping(self, weights: Raw, kept: Raw, registers: Raw) -> Self:
        return replace(self, registers=RateState(*registers.tolist()))

    def resuming(self, earlier: Rule, added_frac: int) -> Self:
        if not isinstance(earlier, Hinge):
            return self
        counts = self.class_counts
        if self.balance and earlier.balance:
            counts = tuple(map(sum, zip(counts, earlier.class_counts, strict=True)))
        spare = earlier.spare_classes
        return replace(self, registers=earlier.registers, class_counts=counts, spare_classes=spare)

    def near_limits(self, network: Network) -> tuple[Rows, Self]:
        """Two updates short of the lowest rate, and about six errors short of a gradual alarm."""
        best = 32
        slow = (best + best // 4 + GRADUAL_RISE + 1 << 8) - 4 * SLOW_ERROR
        zeros = ((0,) * (network.inputs + 1),) * network.units
        return zeros, replace(self, registers=RateState(slow=slow, best=best, age=OLDEST - 2))


class Contest(NamedTuple):
    """How the units' sums compete, in a form that a compiled loop can read."""

    draw: Draw
    first_spare: int
    untaught_sum: int
    """What a spare class gives in place of a sum of zero: the lowest that the format holds."""


@inlined
def decide_update(contest: Contest, control: RateControl, batch: Batch, n: int) -> int:
    """Sets the moves of sample `n`. Returns how often its step is halved, or NO_UPDATE."""
    sums, label = batch.sums[n], batch.labels[n]
    for unit in range(contest.first_spare, len(sums)):
        if sums[unit] == 0:
            sums[unit] = contest.untaught_sum
    if not batch.learn[n]:
        return NO_UPDATE
    untaught = label >= contest.first_spare and sums[label] == contest.untaught_sum
    shift = step_shift(control, find_gap(sums, label), label, untaught)
    if shift != NO_UPDATE:
        batch.updated[n] = True
        if len(sums) == 1:
            batch.moves[n, 0] = 1 if label else -1
        else:
            batch.moves[n, label], batch.moves[n, draw_rival(contest.draw, sums, label)] = 1, -1
    return shift


@Loop
def _hinge(
    k: Constants,
    weights: Raw,
    batch: Batch,
    contest: Contest,
    control: RateControl,
    large_bit: int,
    least: int,
    most: int,
) -> None:
    """A step is halved from `least` to `most` times."""
    for n in range(index(batch.delay), len(batch.inputs)):
        sum_units(k, weights, batch, n)
        shift = decide_update(contest, control, batch, n)
        if shift != NO_UPDATE:
            x, seen = batch.inputs[n], narrow(weights, 0)
            for i in range(len(x)):
                seen = narrow(weights, seen | (~int(x[i]) if x[i] < 0 else int(x[i])))
            batch.shifts[n] = min(least + shift + min(seen >> large_bit, 2), most)
        apply_update(k, weights, batch, index(n - batch.delay))


class HingeModel(RuleModel[Hinge]):
    def __init__(self, rule: Hinge, network: Network) -> None:
        super().__init__(rule, network)
        first_spare = network.classes - rule.spare_classes
        lowest_sum = network.sum_format_for(network.weight_format).lowest
        self.contest = Contest(rule.draw_on(network), first_spare, lowest_sum)
        margin, shares = rule.margin_on(network), rule.shares(network)
        self.control = new_rate_control(self.registers, margin, shares)

    def shift_rate(self, shift: int) -> None:
        """The shift adds to the rule's own, and so stops at the lowest rate too."""
        super().shift_rate(0)
        self.least_shift = shift

    def late_states(self) -> dict[str, bool]:
        return self.control.late_states()

    def _loop(self, batch: Batch) -> None:
        shifts = self.rule.large_bit(self.network), self.least_shift, self.most_shift
        self._run(_hinge, batch, self.contest, self.control, *shifts, passes=2)
