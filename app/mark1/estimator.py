"""The machine as a scikit-learn classifier."""

# ruff: noqa: N803 (scikit-learn names the features X)

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags, assert_all_finite
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from mark1.commands.generate import Generated, generate
from mark1.commands.verify import Match, Mismatch, verify
from mark1.common.compact import as_int16, numbered
from mark1.common.outputs import PathLike
from mark1.common.schema import checked, options_of
from mark1.data import Dataset, Layout
from mark1.data.arrays import dense
from mark1.data.cutting import cut_as
from mark1.data.scaling import Encoded, InputLossWarning, Reals
from mark1.design.job import Job, basis_for, framed, job_for, losses, unseen_changes
from mark1.design.options import NOT_IN_A_MODEL, MachineKeywords, MachineOptions
from mark1.design.streaming import WARM_UP, Stream, continued
from mark1.model.files import save_model
from mark1.model.learning import classify
from mark1.model.model import scores
from mark1_golden import RULES, InputError, Raw

EXPECTED_CLIPPING = 0.05
"""Standard scaling clips a few values by design. A larger share than this earns a warning."""

WHOLE_SET_RULES = tuple(name for name, rule in RULES.items() if rule.NEEDS_MEMORY)


class InputTypeError(InputError, TypeError):
    """scikit-learn's tools expect a TypeError for values that are not numbers."""


@contextmanager
def _as_input_errors() -> Iterator[None]:
    try:
        yield
    except TypeError as error:
        raise InputTypeError(str(error)) from None
    except ValueError as error:
        raise InputError(str(error)) from None


def _are_plain(features: Any, labels: Any) -> bool:
    """Such arrays would pass scikit-learn's checks, which take as long as a short fit."""
    return (
        type(features) is type(labels) is np.ndarray
        and (features.ndim, features.dtype.kind, labels.dtype.kind) == (2, "f", "i")
        and labels.shape == features.shape[:1]
        and features.size > 0
    )


@dataclass(kw_only=True, eq=False, repr=False)
class FixedPointPerceptron(ClassifierMixin, BaseEstimator, MachineKeywords):  # type: ignore[misc]
    """A perceptron that computes exactly what the generated hardware does.

    The parameters are the command line's options, described in `mark1 train --help`. There is
    one more: `class_weight="balanced"` is `balance=True`, and a dict gives each class's weight.
    The least weight counts as at least 1/256 of the greatest.

    With `frame`, X is an array of (cases, channels, steps) with a label for each case, or a row and
    a label for each time step. Either way, there is one answer for each frame.

    Attributes
    ----------
    coef_, intercept_ : the weights and biases in the data's own units, a row an output unit.
        Tables have none.
    classes_ : the labels, in order
    converged_, n_iter_, n_updates_, n_saturations_ : of the last `fit` or `partial_fit`
    model_ : the formats, the scaling and the raw weights
    """

    class_weight: Literal["balanced"] | Mapping[Any, float] | None = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Size the machine and train it from its initial weights."""
        options = self._options()
        data, classes = self._dataset(X, y, reset=True)
        self._adopt(job_for(options, data), classes, None)
        return self

    @available_if(lambda self: self.rule not in WHOLE_SET_RULES)
    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Present these samples once, in their order unless `shuffle=True`.

        The first call needs every label in `classes`. Standard scaling follows the stream, unless
        `fit` measured it, and formats that were not given grow to hold each new batch.
        """
        options = self._options()
        options = replace(options, epochs=1, shuffle=bool(options.shuffle))
        first = not self.__sklearn_is_fitted__()
        if first and classes is None:
            raise InputError("classes must be passed on the first call to partial_fit")
        with _as_input_errors():
            known = self.classes_ if classes is None else np.unique(column_or_1d(classes))
        if not first and not np.array_equal(known, self.classes_):
            raise InputError(f"classes={classes!r} is not the same as before: {self.classes_!r}")
        data, _ = self._dataset(X, y, reset=first, classes=known)
        if first:
            # Frozen weights that are trained come from the first batch, and so must their scaling.
            settled = data.framing or (options.frozen and options.init is None)
            stream = None if settled else Stream.of(data, options.seed)
            basis = basis_for(options, data)
        elif self._stream is None:
            stream, basis = None, continued(self.model_, data, options)
        else:
            stream, basis = self._stream.advance(self.model_, data, options)
        if not first and (seen := self.model_.seen):
            basis = replace(basis, seen=replace(seen, samples=seen.samples + data.count))
        self._adopt(job_for(options, data, basis=basis), known, stream)
        return self

    def decision_function(self, X: ArrayLike) -> Reals:
        """The sums, or voted's votes: one for two classes, else a column for each class."""
        inputs, machine = self._inputs(X), self.model_.machine
        sums = scores(machine, inputs)
        return sums[:, 0] if machine.units == 1 else sums

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        inputs = self._inputs(X)
        return self.classes_[classify(self.model_.machine, inputs)]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of right answers. Frames that span two labels are not scored."""
        check_is_fitted(self)
        framing = self.model_.layout.framing
        if framing and np.shape(X)[1:] == (framing.channels,):
            steps, classes = self._dataset(X, y, reset=False, classes=np.union1d(self.classes_, y))
            X, y = steps.samples_of(steps.features)[:], classes[steps.known_labels]  # noqa: N806
        return float(super().score(X, y, sample_weight))

    def verify(self, X: ArrayLike, y: ArrayLike, **options: Any) -> Match | Mismatch:
        """Train the simulated Verilog as `fit(X, y)` trains the model, and compare the two.

        The keywords are those of `mark1.verify`. This estimator is left as it is.
        """
        data, _ = clone(self)._dataset(X, y, reset=True)
        return verify(data, **self._keywords() | options)

    def generate(self, out: PathLike, **options: Any) -> Generated:
        """Write a core that starts from the fitted weights, with `mark1.generate`'s keywords."""
        check_is_fitted(self)
        circuit = {name: getattr(self, name) for name in (*NOT_IN_A_MODEL, "frozen")}
        if checked(MachineOptions, options).get("frozen"):
            circuit |= {"on_chip": False, "memory": None, "minimal": False, "delay": 0}
        return generate(out=out, model=self.model_, **circuit | options)

    def save(self, path: PathLike) -> None:
        """Write the model file that `mark1 predict` and `--model` read."""
        check_is_fitted(self)
        save_model(self.model_, path)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def _options(self) -> MachineOptions:
        return MachineOptions(**self._keywords())

    def _keywords(self) -> dict[str, Any]:
        # `get_params` reads the signature afresh, which takes a tenth of a short fit.
        keywords = {name: getattr(self, name) for name in options_of(MachineOptions)}
        return keywords if self.class_weight is None else keywords | {"balance": True}

    def _class_weights(self, classes: NDArray[Any]) -> tuple[float, ...]:
        given = self.class_weight
        if given is None or (isinstance(given, str) and given == "balanced"):
            return ()
        if not isinstance(given, Mapping):
            raise InputError(f'class_weight must be "balanced", a dict or None, not {given!r}')
        with _as_input_errors():
            weights = compute_class_weight(dict(given), classes=classes, y=classes)
        if not (np.isfinite(weights).all() and weights.min() > 0):
            raise InputError(f"every class needs a finite weight above zero, not {given!r}")
        return tuple(weights.tolist())

    def _dataset(
        self, features: Any, labels: Any, *, reset: bool, classes: NDArray[Any] | None = None
    ) -> tuple[Dataset, NDArray[Any]]:
        features, planes = self._flattened(features)
        with _as_input_errors():
            features, labels = self._validated(
                features,
                labels,
                reset=reset,
                skip_check_array=_are_plain(features, labels),
                accept_sparse="csr",
                order="C",
                ensure_all_finite=False,
            )
            features = np.ascontiguousarray(dense(features))
            if (small := as_int16(features)) is None:
                assert_all_finite(features, input_name="X")
            if labels.dtype.kind not in "biuU":  # These pass anyway, and the check is slow.
                check_classification_targets(labels)
            found, numbers = numbered(labels)
        if classes is None:
            classes = found
        elif len(unknown := np.setdiff1d(found, classes)):
            raise InputError(f"y has labels that are not in classes: {unknown!r}")
        else:
            numbers = np.searchsorted(classes, found)[numbers]
        if len(classes) < 2:
            raise InputError("there is only one class, and training needs two")
        features = features if small is None else small
        layout, weights = self._layout(classes), self._class_weights(classes)
        data = Dataset(
            "arrays", features, numbers, "standard", layout, class_weights=weights, planes=planes
        )
        if reset:
            return (framed(data, self._options()) if self._takes_frames else data), classes
        layout = replace(layout, framing=self.model_.layout.framing)
        return cut_as(replace(data, layout=layout), by_label=True), classes

    @property
    def _takes_frames(self) -> bool:
        return self.frame is not None or self.channels is not None

    def _flattened(self, features: Any) -> tuple[Any, int | None]:
        """A table, and the number of channels if it was an array of (cases, channels, steps)."""
        with _as_input_errors():
            if not self._takes_frames or np.ndim(features) != 3:
                return features, None
            cases = np.asarray(features)
            return cases.reshape(len(cases), -1), cases.shape[1]

    def _validated(self, features: Any, *labels: Any, reset: bool, **checks: Any) -> Any:
        """A model with frames takes them whole or as time steps, so cutting checks the width."""
        width = np.shape(features)[1:] if self._takes_frames and not reset else None
        if width and width != (self.n_features_in_,):
            return validate_data(clone(self), features, *labels, **checks)
        return validate_data(self, features, *labels, reset=reset, **checks)

    def _layout(self, classes: NDArray[Any]) -> Layout:
        """The layout of a file that has the features in order, and then the label."""
        width, names = self.n_features_in_ + 1, getattr(self, "feature_names_in_", None)
        return Layout(
            width=width,
            feature_positions=tuple(range(1, width)),
            feature_names=None if names is None else tuple(names),
            label_position=width,
            label_name=None,
            classes=tuple(classes.tolist()),
        )

    def _adopt(self, job: Job, classes: NDArray[Any], stream: Stream | None) -> None:
        outcome = job.outcome
        self.model_ = job.model_with(job.trainer.trained(job.machine))
        self.classes_, self._stream = classes, stream
        if job.machine.tables:  # Tools would take any coef_ for the features' importance.
            for stale in {"coef_", "intercept_"} & vars(self).keys():
                delattr(self, stale)
        else:
            weights = self.model_.weights
            self.coef_, self.intercept_ = weights[:, :-1], weights[:, -1]
        self.converged_, self.n_iter_ = outcome.run.converged, outcome.run.epochs
        self.n_updates_, self.n_saturations_ = outcome.run.updates, outcome.saturations
        _warn_of_losses(job.training.data, job.training.encoded, WARM_UP if stream else 0)

    def _inputs(self, features: Any) -> Raw:
        check_is_fitted(self)
        features, planes = self._flattened(features)
        with _as_input_errors():
            features = dense(self._validated(features, reset=False, accept_sparse="csr"))
        rows = Dataset("arrays", features, None, "standard", self.model_.layout, planes=planes)
        data = cut_as(rows, by_label=False)
        encoded = self.model_.encode(data.features)
        _warn_of_losses(data, encoded)
        return data.samples_of(encoded.inputs)


def _warn_of_losses(data: Dataset, encoded: Encoded, least_rows: int = 0) -> None:
    """The clipped share is taken of at least `least_rows` rows, so that tiny batches pass."""
    rows, columns = encoded.inputs.shape
    few = encoded.clipped.sum() <= EXPECTED_CLIPPING * max(rows, least_rows) * columns
    notes = unseen_changes(data, encoded)
    if encoded.scaling.kind == "none" or not few:
        notes += losses(data, encoded)
    for note in notes:
        warnings.warn(note, InputLossWarning, stacklevel=4)
