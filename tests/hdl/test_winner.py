from itertools import product

import pytest

from converted import running_clock, simulate
from mark1_hdl.parts.signals import below, signed
from mark1_hdl.parts.winner import winner


@pytest.mark.parametrize("units", [3, 4, 5])
def test_the_first_of_the_largest_wins(units):
    totals, unit = [signed(2) for _ in range(units)], below(units)
    rows = list(product(range(-2, 2), repeat=units))
    inputs = {f"sum{i}": total for i, total in enumerate(totals)}
    answers = simulate(winner(running_clock(), totals, False, unit), inputs, {"won": unit}, rows)
    assert answers == [(row.index(max(row)),) for row in rows]
