"""The description of one machine, from which its model, circuit, bench and header all follow."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal

from mark1_golden.errors import InputError
from mark1_golden.fixed import Format

MAX_INPUTS = 16_384
MAX_CLASSES = 256
MAX_PIPELINE = 32
MAX_FRAC = 60
MAX_BITS = 62
"""Of any register or step. The model adds two such numbers in an int64, so it cannot wrap."""

MULTIPLIER_BUDGET = 16


@dataclass(frozen=True, kw_only=True)
class Machine:
    """A perceptron with `inputs` inputs that tells `classes` classes apart.

    `margin` is raw, in the sum's format. `init` is raw too: a row for each output unit, with the
    bias last, or None for zeros. `lanes` and `pipeline` shape the circuit and never change a
    result; None takes the default.
    """

    inputs: int
    input_format: Format
    weight_format: Format
    classes: int = 2
    rate: Fraction = Fraction(1)
    fire: Literal["gt", "ge"] = "gt"
    margin: int | None = None
    init: tuple[tuple[int, ...], ...] | None = field(default=None, repr=False)
    frozen: bool = False
    rule: str = "classic"
    lanes: int | None = None
    pipeline: int | None = None

    def __post_init__(self) -> None:
        self._check_shape()
        self._check_learning()
        self._check_widths()
        self._check_init()

    @property
    def units(self) -> int:
        """Output units: one for two classes, else one a class."""
        return 1 if self.classes == 2 else self.classes

    @cached_property
    def initial_weights(self) -> tuple[tuple[int, ...], ...]:
        return self.init or ((0,) * (self.inputs + 1),) * self.units

    @cached_property
    def sum_format(self) -> Format:
        """Just wide enough for the extreme weights times the extreme inputs, plus the bias."""
        x, w = self.input_format, self.weight_format
        products = [a * b for a in (x.lowest, x.highest) for b in (w.lowest, w.highest)]
        low = self.inputs * min(products) + (w.lowest << x.frac)
        high = self.inputs * max(products) + (w.highest << x.frac)
        return Format.holding(low, high, x.frac + w.frac)

    @cached_property
    def gain(self) -> Fraction:
        """A weight's raw step for each raw unit of its input, before rounding."""
        return self.rate * Fraction(2) ** (self.weight_format.frac - self.input_format.frac)

    @property
    def lane_count(self) -> int:
        """Inputs handled per clock: `lanes`, or the default."""
        if self.lanes is not None:
            return self.lanes
        return self.inputs if self.frozen else self.lanes_within(MULTIPLIER_BUDGET)

    def lanes_within(self, multipliers: int) -> int:
        """The most lanes that need no more multipliers than this, and at least one."""
        return max(1, min(self.inputs, multipliers // self.units))

    @property
    def beats(self) -> int:
        """Clocks that one sample takes to enter the core."""
        return -(-self.inputs // self.lane_count)

    def _check_shape(self) -> None:
        _require_range("inputs", self.inputs, 1, MAX_INPUTS)
        _require_range("classes", self.classes, 2, MAX_CLASSES)
        if self.lanes is not None:
            _require_range("lanes", self.lanes, 1, self.inputs)
        if self.pipeline is not None:
            _require_range("pipeline stages", self.pipeline, 0, MAX_PIPELINE)

    def _check_learning(self) -> None:
        if self.fire not in ("gt", "ge"):
            raise InputError(f"fire must be gt or ge, not {self.fire!r}")
        if self.rate <= 0 or self.rate.denominator.bit_count() != 1:
            raise InputError(f"the rate must be a positive fixed-point number, not {self.rate}")
        if self.margin is not None and self.margin < 0:
            raise InputError("the margin cannot be negative")
        if not self.weight_format.signed:
            raise InputError("weights must be signed")

    def _check_widths(self) -> None:
        x, w = self.input_format, self.weight_format
        _require_range("input bits", x.bits, 1, MAX_BITS)
        _require_range("weight bits", w.bits, 1, MAX_BITS)
        _require_range("input fraction bits", x.frac, 0, MAX_FRAC)
        _require_range("weight fraction bits", w.frac, 0, MAX_FRAC)
        widths = {
            "the sum": self.sum_format.bits,
            "the rate times an input": (self.gain.numerator << x.bits).bit_length(),
            "the rate's fraction": self.gain.denominator.bit_length(),
            "the bias's step": w.raw(self.rate).bit_length() + 1,
            "the margin": (self.margin or 0).bit_length() + 1,
        }
        for what, bits in widths.items():
            if bits > MAX_BITS:
                raise InputError(
                    f"too wide: with {x} inputs and {w} weights, {what} needs {bits} bits, "
                    f"and the model holds {MAX_BITS}. Use fewer input or weight bits."
                )

    def _check_init(self) -> None:
        if self.init is None:
            return
        if len(self.init) != self.units or any(len(row) != self.inputs + 1 for row in self.init):
            raise InputError(
                f"the initial weights must be {self.units} x {self.inputs + 1} numbers: "
                "for each output unit, a weight for each input and then the bias"
            )
        w = self.weight_format
        for raw in min(map(min, self.init)), max(map(max, self.init)):
            if not w.holds(raw):
                raise InputError(
                    f"the initial weight {w.real(raw):g} does not fit {w} weights, which run "
                    f"from {w.real(w.lowest):g} to {w.real(w.highest):g}. Use more weight bits."
                )


def _require_range(what: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        raise InputError(f"the number of {what} must be from {low} to {high:,}, not {value:,}")
