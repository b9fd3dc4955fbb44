"""When a loop is worth compiling."""

import numpy as np

from mark1_golden.compiled import PATIENCE, Loop


def total(values):
    return values[0] + values[1]


def test_each_variant_earns_its_own_compilation_unless_it_is_cached(tmp_path, monkeypatch):
    monkeypatch.setenv("MARK1_CACHE", str(tmp_path))
    first, later = Loop(total), Loop(total)
    assert first.sized(PATIENCE, "narrow") is total
    assert first.sized(0, "wide") is total
    compiled = first.sized(PATIENCE + 1, "cached")
    assert compiled is not total
    assert compiled(np.array([2, 3])) == 5
    assert first.sized(1, "wide") is total

    assert later.sized(PATIENCE, "cached") is total  # Loading numba would take longer.
    assert later.sized(1, "wide") is total
    assert later.sized(0, "cached") is not total


def test_work_still_to_come_counts_at_once(tmp_path, monkeypatch):
    monkeypatch.setenv("MARK1_CACHE", str(tmp_path))
    loop = Loop(total)
    assert loop.sized(1, later=PATIENCE - 1) is total
    assert loop.sized(1, later=PATIENCE - 1) is not total
