"""What the averaged and voted rules share: vectors kept beside the weights, each with a count."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Self

from mark1_golden.errors import InputError, require_range
from mark1_golden.fixed import Format, Raw, Rows, nearest, rows_of
from mark1_golden.limits import MAX_STORED
from mark1_golden.network import Network
from mark1_golden.rules.classic import Rosenblatt
from mark1_golden.rules.rule import STATE, Rule, setting

MAX_COUNT_BITS = 48


@dataclass(frozen=True, kw_only=True)
class Counting(Rosenblatt):
    STOPS_EARLY = False

    margin: int | None = 0
    count_bits: int = setting(
        20,
        range(1, MAX_COUNT_BITS + 1),
        "Bits of the counts in averaged and voted. Default: 16, or enough to leave two spare.",
    )
    kept: Rows | None = field(default=None, repr=False, metadata=STATE)

    @property
    def count_format(self) -> Format:
        return Format(self.count_bits, signed=False)

    @classmethod
    def sized_for(cls, samples: int) -> dict[str, Any]:
        return {"count_bits": min(max(16, samples.bit_length() + 2), MAX_COUNT_BITS)}

    def check(self, network: Network) -> None:
        super().check(network)
        vectors, form = self.storage(network.weight_format)
        require_range("stored weights", network.units * vectors * network.inputs, 0, MAX_STORED)
        if self.kept is None:
            return
        shape = (len(self.kept), {len(row) for row in self.kept})
        if shape != (network.units * vectors, {network.inputs + 2}):
            raise InputError(f"{self} keeps {vectors} vectors a unit, each with its count")
        for *weights, count in self.kept:
            if not (form.holds(min(weights)) and form.holds(max(weights))):
                raise InputError(
                    f"a kept vector does not fit {form} weights. Use more weight bits."
                )
            if not self.count_format.holds(count):
                raise InputError(f"the count {count} does not fit {self.count_bits} bits")
            require_range("samples that a kept vector counts", count, 0, self.highest_count)

    def initial_kept(self, network: Network) -> Rows:
        """Without `kept`, the initial weights have a count of 1, or of 0 if they are all zero."""
        vectors, empty = self.storage(network.weight_format).vectors, (0,) * (network.inputs + 2)
        count = int(any(map(any, network.initial_weights)))
        return self.kept or tuple(
            (*weights, count) if vector == 0 else empty
            for weights in network.initial_weights
            for vector in range(vectors)
        )

    def keeping(self, weights: Raw, kept: Raw, registers: Raw) -> Self:
        return replace(self, kept=rows_of(kept.reshape(-1, kept.shape[-1])))

    def resuming(self, earlier: Rule, added_frac: int) -> Self:
        if type(earlier) is not type(self) or earlier.kept is None:
            return self
        factor = Fraction(2) ** added_frac
        rows = ((*(nearest(w * factor) for w in row[:-1]), row[-1]) for row in earlier.kept)
        return replace(self, kept=tuple(rows))
