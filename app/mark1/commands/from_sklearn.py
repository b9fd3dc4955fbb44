"""`mark1.from_sklearn`: a fitted linear classifier as a model to start from."""

import math
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from mark1.commands.common import DesignResult
from mark1.common.schema import flag_of
from mark1.common.validation import type_checked
from mark1.common.wording import counted, listing
from mark1.data import Dataset
from mark1.data.scaling import Reals
from mark1.data.sources import Data, read, take_reading
from mark1.design.job import Job, samples_for
from mark1.design.options import LAYERS
from mark1.design.prepare import prepare_model
from mark1.model.learning import classify
from mark1.model.model import Model, scores
from mark1_golden import InputError, Raw
from mark1_golden.rules.hinge import Hinge

WANTED = "a fitted linear classifier, alone or behind scalers"


@dataclass(frozen=True, eq=False)
class Imported(DesignResult):
    KEYS = ("samples", "changed")

    model: Model
    samples: int
    changed: int
    """The samples on which the model's answer is not the classifier's."""

    def summary(self) -> list[tuple[str, str]]:
        return [("rounding", f"changes {self.changed:,} of {counted(self.samples, 'answer')}")]


@type_checked
def from_sklearn(classifier: Any, data: Data, **options: Any) -> Imported:
    """Round a fitted classifier to a model, and count the answers on `data` that this changes.

    `data` sizes the formats and is not learned from. The keywords are those of `train`.
    """
    for name in "init", "model", "preset", *LAYERS:
        if options.get(name) is not None:
            raise InputError(f"{flag_of(name)} cannot go with a classifier, which has the weights")
    classifier = getattr(classifier, "best_estimator_", classifier)
    weights = _weights(classifier)
    samples = read(data, take_reading(options))
    columns = _columns(classifier, samples, weights.shape[1] - 1)
    numbers = _class_numbers(classifier, samples)
    with warnings.catch_warnings():  # The columns are in its order already.
        warnings.filterwarnings("ignore", "X does not have valid feature names")
        answers = classifier.predict(samples.features[:, columns])
    if answers.ndim > 1:
        raise InputError(f"give {WANTED}; this one has several labels for each sample")
    wanted = numbers[(answers[:, None] == classifier.classes_).argmax(axis=1)]

    weights = weights[:, [*np.argsort(columns), -1]]
    if len(weights) > 1:
        weights = weights[np.argsort(numbers)]
    elif numbers[0]:
        weights = -weights
    # The classic rule's steps are far larger than such weights, and would undo them.
    if not any(options.get(name) for name in ("rule", "frozen", "minimal", "rate", "fire")):
        options["rule"] = "hinge"
    job = prepare_model(samples, init=weights, **options)
    if (factor := _factor_to_margin(job)) > 1:
        job = prepare_model(samples, init=factor * weights, **options).noting(
            f"the weights are multiplied by {factor:,} to suit the hinge rule's margin"
        )
    given = classify(job.machine, samples_for(job.basis, samples).inputs)
    return Imported(job, job.model_with(job.machine), len(wanted), int((given != wanted).sum()))


def _factor_to_margin(job: Job) -> int:
    """The power of two that brings the median lead of the winning sum nearest to hinge's margin.

    It changes no answer. Without it, nearly every sample is within the margin and updates the
    weights, by steps as large as they are, so the first few samples undo the classifier.
    """
    machine = job.machine
    if not isinstance(machine.rule, Hinge) or job.options.weight_frac is not None:
        return 1
    sums = np.sort(scores(machine, job.training.inputs))
    lead = np.median(abs(sums) if machine.units == 1 else sums[:, -1] - sums[:, -2])
    margin = machine.sum_format.real(machine.rule.margin_on(machine))
    return 1 << round(math.log2(margin / lead)) if 0 < lead < margin else 1


def _weights(classifier: Any) -> Reals:
    """The weights in the data's units: a row for each unit, with the bias last."""
    from sklearn.pipeline import Pipeline

    if isinstance(classifier, Pipeline):
        *scalers, last = (step for _, step in classifier.steps if step not in (None, "passthrough"))
        weights = _weights(last)
        for scaler in reversed(scalers):
            gain, shift = _gain_and_shift(scaler)
            slopes, bias = weights[:, :-1], weights[:, -1]
            weights = np.column_stack([slopes * gain, bias + (slopes * shift).sum(axis=1)])
        return weights
    return _linear_weights(classifier)


def _linear_weights(classifier: Any) -> Reals:
    from scipy.sparse import issparse
    from sklearn.multiclass import OneVsRestClassifier

    name = type(classifier).__name__
    if isinstance(classifier, OneVsRestClassifier) and hasattr(classifier, "estimators_"):
        return np.vstack([_weights(each) for each in classifier.estimators_])
    if not all(hasattr(classifier, key) for key in ("coef_", "intercept_", "classes_")):
        raise InputError(f"give {WANTED}; this {name} is not fitted, or not linear")
    if hasattr(classifier, "decision_function_shape") and len(classifier.classes_) > 2:
        raise InputError(f"{name} votes between pairs of classes. Use LinearSVC.")
    slopes = classifier.coef_
    slopes = np.atleast_2d(slopes.toarray() if issparse(slopes) else slopes)
    return np.column_stack([slopes, np.zeros(len(slopes)) + classifier.intercept_])


def _gain_and_shift(scaler: Any) -> tuple[Reals | float, Reals | float]:
    """The scaler turns each value into `value * gain + shift`."""
    from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler

    name = type(scaler).__name__
    if getattr(scaler, "clip", False):
        raise InputError(f"this {name} clips, which weights cannot do. Fit it with clip=False.")
    if hasattr(scaler, "scale_"):
        gain = 1.0 if scaler.scale_ is None else 1 / scaler.scale_
        match scaler:
            case MinMaxScaler():
                return scaler.scale_, scaler.min_
            case MaxAbsScaler():
                return gain, 0.0
            case StandardScaler():
                return gain, -scaler.mean_ * gain if scaler.with_mean else 0.0
            case RobustScaler():
                return gain, -scaler.center_ * gain if scaler.with_centering else 0.0
    raise InputError(
        f"this pipeline has a {name}. Only a fitted StandardScaler, MinMaxScaler, RobustScaler "
        "or MaxAbsScaler can stand before the classifier."
    )


def _columns(classifier: Any, samples: Dataset, count: int) -> list[int]:
    """Which of the data's inputs is each of the classifier's: by name, if both have names."""
    layout, names = samples.layout, list(getattr(classifier, "feature_names_in_", []))
    if layout.inputs != count:
        raise InputError(
            f"the classifier takes {counted(count, 'feature')}, and the data has {layout.inputs}"
        )
    if not (names and layout.named):
        return list(range(count))
    if missing := [name for name in names if name not in layout.input_names]:
        raise InputError(f"the data lacks the classifier's features {listing(missing)}")
    return [layout.input_names.index(name) for name in names]


def _class_numbers(classifier: Any, samples: Dataset) -> Raw:
    """The data's number for each of the classifier's classes."""
    known: dict[object, int] = {str(label): i for i, label in enumerate(samples.classes)}
    known |= {label: i for i, label in enumerate(samples.classes)}
    theirs = classifier.classes_.tolist()
    numbers = [known.get(label, known.get(str(label), -1)) for label in theirs]
    if sorted(numbers) != list(range(len(samples.classes))):
        raise InputError(
            f"the classifier's classes are {listing([str(label) for label in theirs])}, and the "
            f"data's are {listing([str(label) for label in samples.classes])}"
        )
    return np.array(numbers)
