from dataclasses import replace

import pytest

import mark1
from mark1.data import load, load_like
from mark1_golden import InputError


@pytest.fixture
def labelled(save):
    return lambda labels: save("x;y\n" + "".join(f"5;{label}\n" for label in labels))


@pytest.mark.parametrize(
    ("written", "classes", "labels"),
    [
        (["1", "0"], (0, 1), [1, 0]),
        (["+1", "-1", "1.0", "1,0"], (-1, 1), [1, 0, 1, 1]),
        (["10", "9", "2"], (2, 9, 10), [2, 1, 0]),
        (["0.5", "1"], (0.5, 1), [0, 1]),
        (["Yes", "no", "yes ", "yes"], ("no", "yes"), [1, 0, 1, 1]),
        (["TRUE", "FALSE"], ("FALSE", "TRUE"), [1, 0]),
        (["b", "C", "a"], ("a", "b", "C"), [1, 2, 0]),
        (["none", "-"], ("-", "none"), [1, 0]),
        (["caf\u00e9", "cafe\u0301", "tea"], ("caf\u00e9", "tea"), [0, 0, 1]),
    ],
)
def test_classes(labelled, written, classes, labels):
    data = load(labelled(written))
    assert repr(data.classes) == repr(classes)
    assert data.labels.tolist() == labels


def test_case(labelled):
    path = labelled(["a", "A", "a", "b"])
    assert load(path).notes == ("read 'A' as 'a'; --match-case keeps them apart",)
    data = load(path, match_case=True)
    assert data.classes == ("A", "a", "b")
    assert load_like(path, data.layout, need_labels=True).labels.tolist() == [1, 0, 1, 2]


def test_a_lone_label_is_noted(labelled):
    (note,) = load(labelled(["yes", "no"] * 5 + ["yse"])).notes
    assert note.startswith("row 12, column 2 ('y'): no other row has the label 'yse'")


@pytest.mark.parametrize("positive", ["0", 0, 0.0])
def test_positive_goes_last(labelled, positive):
    data = load(labelled([0, 1, 1]), positive=positive)
    assert (data.classes, data.labels.tolist()) == ((1, 0), [1, 0, 0])


def test_positive_against_the_rest(labelled):
    data = load(labelled("abca"), positive="B")
    assert (data.classes, data.labels.tolist()) == (("not b", "b"), [0, 1, 0, 0])
    later = load_like(labelled(["C", "b", "not b"]), data.layout, need_labels=True)
    assert later.labels.tolist() == [0, 1, 0]


@pytest.mark.parametrize("later", ["01", "az", "bz"])
def test_a_new_label_is_not_one_of_the_rest(labelled, tmp_path, later):
    mark1.train(labelled("abca"), positive="b", out=tmp_path / "model.json")
    with pytest.raises(InputError, match="has no class"):
        mark1.adapt(tmp_path / "model.json", labelled(later))


def test_a_model_that_does_not_list_the_rest_needs_its_positive_label(labelled):
    layout = replace(load(labelled("abca"), positive="b").layout, rest=())
    assert load_like(labelled("cb"), layout, need_labels=True).labels.tolist() == [0, 1]
    with pytest.raises(InputError, match="has no class '0'"):
        load_like(labelled("01"), layout, need_labels=True)


@pytest.mark.parametrize(
    ("written", "options", "message"),
    [
        (["yes", "YES"], {}, "only one class: every row has 'yes' in column 2"),
        (["a", "b"], {"positive": "c"}, "'c' is none of the labels: 'a', 'b'"),
        ([0.1, 0.2, 0.3], {}, "does not look like labels"),
        (range(300), {"label": "y"}, "more than 256 different values"),
        (range(5000), {}, "more than 256 different values"),
    ],
)
def test_refused(labelled, written, options, message):
    with pytest.raises(InputError, match=message):
        load(labelled(written), **options)


def test_fractions_are_labels_if_the_user_says_so(labelled):
    assert load(labelled([0.3, 0.2, 0.1]), label="y").classes == (0.1, 0.2, 0.3)
