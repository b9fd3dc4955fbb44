from fractions import Fraction

import numpy as np
import pytest

from mark1_golden import Format, InputError
from mark1_golden.fixed import nearest


@pytest.mark.parametrize(
    ("value", "rounded"), [(0.5, 1), (1.5, 2), (2.5, 3), (0.49999999999999994, 0)]
)
def test_ties_go_away_from_zero(value, rounded):
    assert nearest(Fraction(value)) == rounded
    assert nearest(Fraction(-value)) == -rounded


def test_holding_is_wide_enough_and_no_wider():
    for low in range(-20, 20):
        for high in range(low, 20):
            form = Format.holding(low, high)
            assert form.holds(low)
            assert form.holds(high)
            if form.bits > 1:
                narrower = Format(form.bits - 1, signed=form.signed)
                assert not (narrower.holds(low) and narrower.holds(high))


def test_raw_and_real_values():
    form = Format(8, 4)
    assert (form.lowest, form.highest) == (-128, 127)
    assert form.raw(1.3) == 21
    assert form.real(-24) == -1.5


@pytest.mark.parametrize(
    ("form", "dtype"),
    [
        (Format(8), np.int8),
        (Format(8, signed=False), np.int16),
        (Format(1), np.int8),
        (Format(33), np.int64),
    ],
)
def test_dtype_holds_every_value(form, dtype):
    assert form.dtype == dtype


@pytest.mark.parametrize(("bits", "frac"), [(0, 0), (8, -1)])
def test_impossible_formats_are_refused(bits, frac):
    with pytest.raises(InputError):
        Format(bits, frac)
