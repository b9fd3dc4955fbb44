import numpy as np
import pytest
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import (
    LinearRegression,
    LogisticRegression,
    RidgeClassifier,
    SGDClassifier,
)
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    MaxAbsScaler,
    MinMaxScaler,
    Normalizer,
    RobustScaler,
    StandardScaler,
)
from sklearn.svm import SVC, LinearSVC

import mark1

pytestmark = pytest.mark.filterwarnings("ignore::mark1.InputLossWarning")
X, Y = load_wine(return_X_y=True)


def scaled(classifier, **scaler):
    return make_pipeline(StandardScaler(**scaler), classifier)


@pytest.mark.parametrize(
    ("classifier", "labels"),
    [
        (scaled(LogisticRegression()), Y),
        (scaled(LinearSVC(fit_intercept=False), with_mean=False), Y == 1),
        (scaled(RidgeClassifier(), with_std=False), np.where(Y == 1, "b", "a")),
        (scaled(SVC(kernel="linear")), np.where(Y == 1, -1.0, 1.0)),
        (GridSearchCV(scaled(RidgeClassifier()), {"ridgeclassifier__alpha": [2]}, cv=2), Y),
        (LinearDiscriminantAnalysis(), np.array(["10", "9", "x"])[Y]),
        (make_pipeline(MinMaxScaler((-1, 3)), LogisticRegression()), Y),
        (make_pipeline(RobustScaler(), MaxAbsScaler(), RidgeClassifier()), Y),
        (make_pipeline(RobustScaler(with_centering=False), RidgeClassifier()), Y == 1),
        (make_pipeline(RobustScaler(with_scaling=False), RidgeClassifier()), Y == 1),
        (scaled(OneVsRestClassifier(SVC(kernel="linear"))), Y),
        (OneVsRestClassifier(scaled(LogisticRegression())), np.array(["10", "9", "x"])[Y]),
        (OneVsRestClassifier(RidgeClassifier()), Y == 1),
    ],
)
def test_the_model_gives_the_classifiers_answers(classifier, labels):
    imported = mark1.from_sklearn(classifier.fit(X, labels), (X, labels))
    assert (imported.changed, imported.samples) == (0, 178)
    assert mark1.predict(imported.model, X) == classifier.predict(X).tolist()


def test_the_answers_that_rounding_changes_are_counted():
    classifier = scaled(SGDClassifier(random_state=0)).fit(X, Y)
    classifier[-1].sparsify()
    imported = mark1.from_sklearn(classifier, (X, Y), input_bits=2, frozen=True)
    changed = (mark1.predict(imported.model, X) != classifier.predict(X)).sum()
    assert imported.changed == imported.to_json()["changed"] == changed > 0
    assert f"changes {changed} of 178 answers" in str(imported)


@pytest.mark.parametrize("scale", ["standard", "none"])
def test_the_first_samples_do_not_undo_a_classifier_with_small_weights(scale):
    x, y = load_digits(return_X_y=True)
    classifier = scaled(RidgeClassifier()).fit(x[::3], y[::3])
    model = mark1.from_sklearn(classifier, (x[::3], y[::3]), scale=scale).model
    later = mark1.adapt(model, (x[1:60:3], y[1:60:3])).model
    accuracy = np.mean(mark1.predict(later, x[2::3]) == y[2::3])
    assert accuracy > classifier.score(x[2::3], y[2::3]) - 0.02


def test_large_weights_give_up_fraction_bits_to_fit():
    classifier = scaled(LogisticRegression()).fit(X, Y == 1)
    classifier[-1].coef_ *= 8
    imported = mark1.from_sklearn(classifier, (X, Y == 1), weight_bits=8)
    assert imported.model.machine.weight_format.bits == 8
    assert imported.changed <= 2


def test_a_files_columns_and_classes_are_matched_by_name(tmp_path):
    features, numbers = load_iris(return_X_y=True, as_frame=True)
    labels = numbers.map({0: "10", 1: "9", 2: "100"})
    classifier = scaled(LogisticRegression()).fit(features, labels)
    features.iloc[:, [2, 0, 3, 1]].assign(y=labels).to_csv(path := tmp_path / "a.csv", index=False)
    imported = mark1.from_sklearn(classifier, path)
    assert imported.changed == 0
    assert list(map(str, mark1.predict(imported.model, path))) == list(classifier.predict(features))


def test_a_saved_model_goes_on_learning_in_the_verilog(tmp_path):
    data = X[::4, :3], Y[::4]
    classifier = scaled(LogisticRegression()).fit(*data)
    mark1.save_model(mark1.from_sklearn(classifier, data).model, tmp_path / "model.json")
    adapted = mark1.adapt(tmp_path / "model.json", data, sim="icarus")
    assert (adapted.match, adapted.frozen_accuracy) == (True, classifier.score(*data))


@pytest.mark.parametrize(
    ("classifier", "data", "words"),
    [
        (LogisticRegression(), (X, Y), "not fitted"),
        ("model.pkl", (X, Y), "not fitted"),
        (LinearRegression().fit(X, Y), (X, Y), "linear classifier"),
        (SVC().fit(X, Y), (X, Y), "not linear"),
        (scaled(SVC(kernel="linear")).fit(X, Y), (X, Y), "pairs of classes"),
        (make_pipeline(Normalizer(), RidgeClassifier()).fit(X, Y), (X, Y), "has a Normalizer"),
        (make_pipeline(MinMaxScaler(clip=True), RidgeClassifier()).fit(X, Y), (X, Y), "clips"),
        (OneVsRestClassifier(SVC()).fit(X, Y), (X, Y), "not linear"),
        (OneVsRestClassifier(RidgeClassifier()).fit(X, np.eye(3)[Y]), (X, Y), "several labels"),
        (RidgeClassifier().fit(X, np.eye(3)[Y]), (X, Y), "several labels"),
        (RidgeClassifier().fit(X, Y), (X[:, 1:], Y), "takes 13 features"),
        (RidgeClassifier().fit(X, Y), (X, Y + 1), "classes are '0', '1'"),
    ],
)
def test_what_cannot_be_a_model_is_refused(classifier, data, words):
    with pytest.raises(mark1.InputError, match=words):
        mark1.from_sklearn(classifier, data)
