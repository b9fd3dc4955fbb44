"""Tables: in each, a few comparisons of a sample's values address one weight of every output unit.

A table of B comparisons is 2**B association units of which exactly one fires, so one read of a
memory takes the place of them all. Weight `table * 2**B + address` belongs to that unit.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mark1_golden.errors import InputError, require_range
from mark1_golden.fixed import Format, Raw, Rows
from mark1_golden.layers.association import FIRING, MAX_SENSOR_BITS, Association
from mark1_golden.layers.columns import by_columns
from mark1_golden.layers.layer import Layer
from mark1_golden.limits import MAX_INPUTS
from mark1_tools.wording import counted

MAX_TABLE_BITS = 10
TABLE_WEIGHTS = Format(8, 4)
"""The usual format under the hinge rule, whose steps run from 1 down to the last bit."""
ROWS_PER_LANE = 1024
"""By default, a lane's tables are as deep as a common block RAM."""
MOST_LANES_IN = 16
"""The most values that enter in one clock, unless more tables than this are read in one."""


def check_size(count: int, bits: int) -> None:
    require_range("table bits", bits, 1, MAX_TABLE_BITS)
    require_range(f"tables of {bits} bits", count, 1, MAX_INPUTS >> bits)


@dataclass(frozen=True, kw_only=True)
class Tables(Layer):
    """Comparison `c` of table `t` is `sample[wiring[t][c]] > thresholds[t][c]`, on raw values.

    A table's first comparison is the top bit of its address.
    """

    NAME, OUTPUT_NAME = "tables", "address"

    wiring: Rows
    thresholds: Rows

    def __post_init__(self) -> None:
        require_range("inputs", self.sensors, 1, MAX_INPUTS)
        require_range("input bits of tables", self.format.bits, 1, MAX_SENSOR_BITS)
        lengths = {len(row) for row in self.wiring + self.thresholds}
        if len(lengths) != 1 or len(self.wiring) != len(self.thresholds):
            raise InputError("every table needs as many comparisons, each with its threshold")
        check_size(self.count, self.bits)
        if not all(0 <= sensor < self.sensors for row in self.wiring for sensor in row):
            raise InputError(f"a table compares an input that is not among the {self.sensors}")
        if not all(self.format.holds(value) for row in self.thresholds for value in row):
            raise InputError(f"a table's threshold does not fit {self.format} inputs")

    @property
    def count(self) -> int:
        return len(self.wiring)

    @property
    def bits(self) -> int:
        """The comparisons of a table."""
        return len(self.wiring[0])

    @property
    def units(self) -> int:
        """The rows of all tables, which is how many weights an output unit has."""
        return self.count << self.bits

    @property
    def outputs(self) -> int:
        return self.count

    @property
    def output_format(self) -> Format:
        """Of an address."""
        return Format(self.bits, signed=False)

    @property
    def weighted_inputs(self) -> tuple[int, Format]:
        return self.units, FIRING

    @property
    def role(self) -> str:
        return Association.NAME

    @property
    def summary(self) -> str:
        each = f"each addressed by {counted(self.bits, 'comparison')}"
        return f"{counted(self.count, 'table')}, {each}"

    @property
    def raw_values(self) -> dict[str, Any]:
        return {name: list(map(list, getattr(self, name))) for name in ("wiring", "thresholds")}

    @property
    def default_lanes(self) -> int:
        return -(-self.units // ROWS_PER_LANE)

    def lanes_in(self, lanes_out: int) -> int:
        beats_out = -(-self.count // lanes_out)
        to_keep_up = -(-self.sensors // beats_out)
        return min(to_keep_up, max(MOST_LANES_IN, lanes_out))

    @property
    def most_compared(self) -> list[int]:
        """The sensors that any table looks at, by how many comparisons each has."""
        counts = Counter(sensor for row in self.wiring for sensor in row)
        return [sensor for sensor, _ in counts.most_common()]

    def respond(self, sensed: Raw) -> Raw:
        """Each sample's address in each table."""
        return by_columns(self._addresses, sensed, self.count, self.output_format.dtype)

    def weights_at(self, addresses: Raw) -> Raw:
        """Which of a unit's weights these addresses stand for."""
        return (np.arange(self.count) << self.bits) + addresses

    def _addresses(self, columns: Raw) -> Raw:
        addresses = np.zeros((self.count, columns.shape[1]), self.output_format.dtype)
        for sensors, thresholds in zip(*self._by_bit, strict=True):
            addresses += addresses + (columns[sensors] > thresholds[:, None])
        return addresses

    @cached_property
    def _by_bit(self) -> tuple[Raw, Raw]:
        return np.array(self.wiring).T, np.array(self.thresholds, self.format.dtype).T
