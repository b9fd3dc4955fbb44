"""When a loop is worth compiling."""

import numpy as np

from mark1_golden.compiled import PATIENCE, Loop

NARROW, WIDE, CACHED = (np.int16,), (np.int32,), (np.int64,)


def total(values):
    return values[0] + values[1]


def test_each_variant_earns_its_own_compilation_unless_it_is_cached(tmp_path, monkeypatch):
    monkeypatch.setenv("MARK1_CACHE", str(tmp_path))
    first, later = Loop(total), Loop(total)
    assert first.sized(PATIENCE, NARROW) is total
    assert first.sized(0, WIDE) is total
    compiled = first.sized(PATIENCE + 1, CACHED)
    assert compiled is not total
    assert compiled(np.array([2, 3])) == 5
    assert first.sized(1, WIDE) is total

    assert later.sized(PATIENCE, CACHED) is total  # Loading numba would take longer.
    assert later.sized(1, WIDE) is total
    assert later.sized(0, CACHED) is not total


def test_work_still_to_come_counts_at_once(tmp_path, monkeypatch):
    monkeypatch.setenv("MARK1_CACHE", str(tmp_path))
    loop = Loop(total)
    assert loop.sized(1, later=PATIENCE - 1) is total
    assert loop.sized(1, later=PATIENCE - 1) is not total
