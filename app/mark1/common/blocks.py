"""Big tables are worked through in blocks, so that temporaries stay in the processor's cache."""

from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

BLOCK_BYTES = 1 << 18


def row_blocks(table: NDArray[Any]) -> Iterator[slice]:
    rows = max(1, BLOCK_BYTES // (table.shape[1] * table.itemsize))
    return (slice(start, start + rows) for start in range(0, len(table), rows))
