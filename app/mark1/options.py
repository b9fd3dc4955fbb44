"""What a user can say about a machine. Each field is a command-line option and a keyword."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mark1.schema import Between, OneOf, check_fields
from mark1_golden import RULES, InputError
from mark1_golden.machine import MAX_BITS, MAX_FRAC, MAX_INPUTS, MAX_PIPELINE

LARGEST_VALUE = 1e18
"""Of a weight or a margin: about what the widest register holds."""

Scale = Literal["none", "standard"]


@dataclass(frozen=True, kw_only=True)
class MachineOptions:
    """The string under a field is its help. None leaves the choice to the data."""

    rule: Annotated[str, OneOf(RULES)] = "classic"
    """The learning rule."""
    rate: Annotated[float, Between(1e-12, 1e12)] = 1.0
    """The learning rate, rounded to 8 significant bits."""
    epochs: Annotated[int, Between(1, 1_000_000)] = 100
    """Stop after this many passes over the data, if none was free of updates."""
    fire: Literal["gt", "ge"] = "gt"
    """Fire when the sum is greater than 0, or also when it equals 0."""
    margin: Annotated[float | None, Between(0, LARGEST_VALUE)] = None
    """Update unless the sum is on the right side by more than this. 0 is scikit-learn's rule."""
    init: str | ArrayLike | None = None
    """Initial weights in the data's units, as W1,...,WN,BIAS for each output unit, or "random".
    Default: zeros."""
    frozen: bool = False
    """Fix the weights and leave out the update unit. They come from --init or --model, or else
    from training on the data first."""
    shuffle: bool | None = None
    """Shuffle the samples once. Default: with standard scaling only."""
    seed: Annotated[int, Between(0, 2**64 - 1)] = 0
    """Seeds the shuffle, random weights and the bench's stalls."""
    scale: Scale | None = None
    """Centre and scale each feature, or feed values as they are. Default: standard, but none for
    and, or, xor and watermelon."""
    input_bits: Annotated[int | None, Between(1, MAX_BITS)] = None
    """Bits of an input, sign included. Default: from the data."""
    input_frac: Annotated[int | None, Between(0, MAX_FRAC)] = None
    """How many of them are below the binary point."""
    weight_bits: Annotated[int | None, Between(1, MAX_BITS)] = None
    """Bits of a weight, sign included. Default: 16, or enough to leave two spare."""
    weight_frac: Annotated[int | None, Between(0, MAX_FRAC)] = None
    """How many of them are below the binary point."""
    lanes: Annotated[int | None, Between(1, MAX_INPUTS)] = None
    """Inputs handled per clock. Changes cycles and area, never a result."""
    pipeline: Annotated[int | None, Between(0, MAX_PIPELINE)] = None
    """Register stages; 0 learns in one clock. Changes cycles and area, never a result."""

    def __post_init__(self) -> None:
        check_fields(self)
        self.given_weights()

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
