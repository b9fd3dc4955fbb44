"""`--classes N` leaves room, and a new label takes the next spare class."""

from unittest.mock import Mock

import numpy as np
import pytest

import mark1
from mark1.data.sources import read_like

CENTRES = {"ash": (3, 0), "elm": (-3, 0), "oak": (0, 3), "yew": (0, -3), "fir": (3, 3)}
EVERYWHERE = np.random.default_rng(5).uniform(-12, 12, (300, 2))

pytestmark = pytest.mark.filterwarnings("ignore::mark1.InputLossWarning")


def rows(*names, count=240, seed=0):
    random = np.random.default_rng(seed)
    labels = np.resize(names, count)
    return np.array([CENTRES[label] for label in labels]) + random.normal(
        0, 0.7, (count, 2)
    ), labels


@pytest.mark.parametrize("names", [("ash", "elm"), ("ash", "elm", "oak")], ids=len)
@pytest.mark.parametrize("options", [{}, {"balance": True}, {"tables": 8}], ids=str)
def test_room_changes_no_answer_and_a_later_class_is_learned(names, options, tmp_path):
    model = mark1.train(rows(*names), epochs=5, **options).model
    core = mark1.generate(model=model, classes=5, out=tmp_path)
    roomy = core.model_from(core.state_of(model))
    assert roomy.layout.spare == tuple(range(len(names), 5))
    assert mark1.predict(roomy, EVERYWHERE) == mark1.predict(model, EVERYWHERE)

    log, later = rows(*names, "yew", count=600, seed=1), rows(*names, "yew", seed=2)
    result = mark1.adapt(roomy, log, test=later, out=tmp_path / "later.json")
    assert result.test_accuracy > 0.93
    adapted = mark1.load_model(tmp_path / "later.json")
    assert adapted.layout.classes[: len(names) + 1] == (*names, "yew")
    assert set(mark1.predict(adapted, EVERYWHERE)) == {*names, "yew"}


def test_training_never_gives_a_spare_class_weights():
    result = mark1.train(rows("ash", "elm", "oak"), classes=5, scale="none", epochs=5)
    assert result.classes == ["ash", "elm", "oak", "spare 3", "spare 4"]
    assert not np.any(result.model.weights[3:])
    assert set(mark1.predict(result.model, EVERYWHERE)) == {"ash", "elm", "oak"}


def test_new_labels_take_spare_classes_in_the_order_that_they_come(tmp_path):
    log = tmp_path / "log.csv"
    log.write_text("0,-3,9\n3,3,\n3,3,7\n0,-3,9.0\n3,0,1\n")
    model = mark1.train(([[3, 0], [-3, 0]], [1, 2])).model
    assert mark1.adapt(model, log, classes=5).model.layout.classes == (1, 2, 9, 7, "spare 4")
    assert mark1.train(rows("oak", "ash"), model=named_model(), classes=3).classes[2] == "oak"


def named_model(**options):
    return mark1.train(rows("ash", "elm"), epochs=5, **options).model


@pytest.mark.parametrize("options", [{"frozen": True}, {"rule": "classic"}], ids=str)
def test_a_core_that_cannot_use_room_drops_it(options):
    model = named_model(classes=4)
    design = mark1.design.prepare.describe(None, model=model, **options)
    plain = mark1.model.model.Model(design.machine, model.scaling, design.basis.layout)
    assert plain.layout.classes == ("ash", "elm")
    assert mark1.predict(plain, EVERYWHERE) == mark1.predict(model, EVERYWHERE)


def test_a_device_takes_a_class_that_nothing_has_taught_its_core(monkeypatch):
    reads = Mock(side_effect=read_like)
    monkeypatch.setattr("mark1.commands.device.read_like", reads)
    model = named_model(classes=4)
    with mark1.virtual_board(model=model) as port:
        # The second time, the model file knows nothing of the first, so the labels are read again.
        for name, readings in ("oak", 1), ("yew", 2):
            reads.reset_mock()
            with mark1.Device(model, port=port) as device:
                device.learn(rows(name, "ash", "elm", count=12))
                assert reads.call_count == readings
                answer, layout = device.predict([CENTRES[name]]), device.read().layout
            assert answer == [name]
    assert layout.classes == ("ash", "elm", "spare 2", "yew")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"classes": 2}, "there are 3 classes already"),
        ({"classes": 4, "rule": "classic"}, "by the hinge rule"),
        ({"classes": 4, "frozen": True}, "by the hinge rule"),
        ({"classes": 4, "init": "random"}, "cannot go with --init"),
        ({"classes": 4, "positive": "ash"}, "cannot go with --positive"),
        ({"classes": 4, "test": rows("yew")}, "no class 'yew'"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(mark1.InputError, match=cause):
        mark1.train(rows("ash", "elm", "oak"), **options)


def test_the_refusal_of_an_unknown_label_says_how_to_make_room():
    with pytest.raises(mark1.InputError, match=r"no class 'yew'.*--classes 4 or more"):
        mark1.adapt(named_model(classes=3), rows("oak", "yew"))


def test_a_new_label_in_the_test_rows_is_not_blamed_on_a_lack_of_room():
    with pytest.raises(mark1.InputError, match=r"no class 'yew'.*but not from --test\.$"):
        mark1.adapt(named_model(classes=4), rows("ash", "oak"), test=rows("ash", "yew"))


def test_training_on_without_a_class_is_noted():
    model = named_model(classes=4)
    (note,) = mark1.train(rows("oak", "ash"), model=model, epochs=1).notes[-1:]
    assert "no rows of class 'elm', so" in note


def test_the_refusal_asks_for_room_for_every_new_label():
    with pytest.raises(mark1.InputError, match="--classes 5 or more"):
        mark1.adapt(named_model(classes=3), rows("oak", "yew", "fir"))
