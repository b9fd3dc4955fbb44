import numpy as np
import pytest

from mark1.design.folds import folds_by_group, folds_by_stretch, splits_of


def runs(*pairs):
    return np.repeat(*zip(*pairs, strict=True))


@pytest.mark.parametrize("shift", [0, 0.25, 0.5, 0.75])
@pytest.mark.parametrize("count", [2, 3, 10])
def test_runs_are_held_out_whole(count, shift):
    lengths = np.random.default_rng(count).integers(40, 60, 3 * count)
    run = np.repeat(np.arange(3 * count), lengths)
    for learned, held_out in splits_of(folds_by_stretch(run % 3, shift)):
        assert set(run[learned]).isdisjoint(run[held_out])


def test_a_file_sorted_by_class_gives_each_fold_a_stretch_of_every_class():
    folds = folds_by_stretch(runs((1, 10), (0, 5)))
    assert folds.tolist() == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 0, 1, 2, 3, 4]


def test_a_stray_row_does_not_make_a_second_run():
    labels = runs((0, 99), (1, 100), (0, 1))
    assert np.bincount(folds_by_stretch(labels)).tolist() == [40] * 5


def test_shuffled_rows_give_even_folds():
    labels = np.random.default_rng(0).choice(3, 1000, p=[0.6, 0.3, 0.1])
    for _, held_out in splits_of(folds_by_stretch(labels)):
        assert np.bincount(labels[held_out]) == pytest.approx(np.bincount(labels) / 5, rel=0.1)


def test_every_class_of_two_rows_is_always_learned():
    random = np.random.default_rng(0)
    for _ in range(300):
        count = random.integers(2, 9)
        labels = np.repeat(random.integers(0, 4, count), random.geometric(0.2, count))
        for learned, _ in splits_of(folds_by_stretch(labels, random.random())):
            assert set(labels[learned]) >= set(np.flatnonzero(np.bincount(labels) > 1))


@pytest.mark.parametrize("count", [2, 3, 12])
def test_groups_are_held_out_whole_wherever_their_rows_are(count):
    labels, groups = np.random.default_rng(0).integers(0, [[3], [count]], (2, 200))
    splits = splits_of(folds_by_group(labels, groups))
    assert len(splits) == min(count, 5)
    for learned, held_out in splits:
        assert set(groups[learned]).isdisjoint(groups[held_out])
