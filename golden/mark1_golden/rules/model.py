"""What every rule's model has: its weights and counts, and its loops over samples and epochs."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from mark1_golden.compiled import Loop, inlined
from mark1_golden.fixed import Flags, Raw
from mark1_golden.network import Network
from mark1_golden.neuron import TALLIES, UPDATES, Constants, update, weighted_sum
from mark1_golden.rules.rule import Rule
from mark1_golden.shuffle import epoch_orders
from mark1_golden.trace import Run, Trace, wait_after

R = TypeVar("R", bound=Rule, covariant=True)
T = TypeVar("T")

BLOCK_PRODUCTS = 1 << 24
"""Samples are taken in blocks of this much work, so Ctrl-C and progress stay prompt."""
LIKELY_LENGTH = 5
"""A run that has not converged yet is expected to last this many times as long."""
MOST_KEPT_FEATURES = 1 << 28
"""Up to this many, the layers' outputs are worked out once for a run and not in every epoch."""


class Batch(NamedTuple):
    """Samples for a loop to read, and arrays for its results.

    A loop decides on the update of sample `n`, and then applies that of sample `n - delay`. So the
    first `delay` samples come from the last batch: their updates are decided, and still pending.
    """

    inputs: Raw
    labels: Raw
    learn: Flags
    updated: Flags
    moves: Raw
    """By sample and unit: 1 for a step up, -1 for a step down, and else 0."""
    shifts: Raw
    """How often each sample's step is halved."""
    sums: Raw
    history: Raw
    tally: Raw
    delay: int


@inlined
def apply_update(k: Constants, weights: Raw, batch: Batch, n: int) -> None:
    """Make the update that was decided for sample `n`, if there is one."""
    if not batch.updated[n]:
        return
    for unit in range(len(weights)):
        if batch.moves[n, unit]:
            w, up = weights[unit], batch.moves[n, unit] > 0
            update(k, w, batch.inputs[n], up, batch.tally, int(batch.shifts[n]))
    count_update(weights, batch)


@inlined
def count_update(weights: Raw, batch: Batch) -> None:
    if len(batch.history):
        for unit in range(len(weights)):
            for i in range(weights.shape[1]):
                batch.history[batch.tally[UPDATES], unit, i] = weights[unit, i]
    batch.tally[UPDATES] += 1


@inlined
def sum_units(k: Constants, weights: Raw, batch: Batch, n: int) -> None:
    for unit in range(len(weights)):
        batch.sums[n, unit] = weighted_sum(k, weights[unit], batch.inputs[n])


@Loop
def _sums(k: Constants, weights: Raw, batch: Batch) -> None:
    for n in range(len(batch.inputs)):
        sum_units(k, weights, batch, n)


class RuleModel(Generic[R]):
    """A machine's state, from reset on. This base class only answers. A rule overrides `_loop`."""

    def __init__(self, rule: R, network: Network) -> None:
        self.rule, self.network = rule, network
        self.weights = np.array(network.initial_weights, np.int64)
        """Raw: a row for each unit, with the bias last."""
        self.kept = np.array(rule.initial_kept(network), np.int64).reshape(
            network.units, -1, network.inputs + 2
        )
        """By unit and vector: the weights, the bias, and then the vector's count."""
        self.registers = np.array(rule.registers, np.int64)
        self.updates = 0
        self.saturations = 0
        self.peak = int(np.abs(self.weights).max())
        """The largest magnitude that any weight has had, from which formats are sized."""
        self.most_shift = rule.most_shift(network)
        self._pending = self._idle(network.delay)
        self._samples_to_come = 0
        """After this epoch. Told of them, a loop is compiled sooner."""
        self.shift_rate(0)

    def shift_rate(self, shift: int) -> None:
        """From the next sample on, learn at the rule's rate over 2**shift."""
        rule, w, gain = self.rule, self.network.weight_format, self.rule.gain(self.network)
        self.constants = Constants(
            one=1 << self.network.input_format.frac,
            fires_on_zero=self.network.fire == "ge",
            has_margin=rule.margin is not None,
            margin=rule.margin or 0,
            gain=gain.numerator,
            gain_frac=gain.denominator.bit_length() - 1 + shift,
            bias_step=w.raw(rule.rate / (1 << shift)),
            lowest=w.lowest,
            highest=w.highest,
        )
        self.weight_type = self._narrowest_weight_type()
        """Compiled loops get the weights in this type. The narrower it is, the quicker they are."""

    def rescale(self, index: int, gain: int, offset: int) -> None:
        """From the next sample on, scale this raw input anew."""
        scaling = self.network.conditioning
        assert scaling, "only raw inputs are scaled on the chip"
        layers = scaling.rewritten(index, gain, offset), *self.network.hidden_layers
        self.network = replace(self.network, layers=layers)

    def present(
        self, inputs: Raw, labels: Raw, learn: Flags | bool = True, *, history: bool = False
    ) -> Trace:
        """Show the machine raw samples in order, each with its class number."""
        return self._present(self.network.features_of(inputs), labels, learn, history)

    def infer(self, inputs: Raw) -> Trace:
        """Answer without learning."""
        return self.present(inputs, np.zeros(len(inputs), np.int64), learn=False)

    def flush(self, history: bool = False) -> Trace:
        """Apply every pending update, as a weight access or the end of a run does."""
        features, labels, *_ = self._idle(self.network.delay)
        trace = self._present(features, labels, False, history)
        return replace(trace, sums=trace.sums[:0], updated=trace.updated[:0])

    def course(
        self, inputs: Raw, labels: Raw, epochs: int, history: bool = False
    ) -> Iterator[Trace]:
        """Train, yielding every sample's result in the order that a chip has them. Sets `run`."""
        stored = self.network.is_class(labels)
        if self.network.memory and not stored.all():
            inputs, labels = inputs[stored], labels[stored]
        few = len(inputs) * self.network.features <= MOST_KEPT_FEATURES
        self._features = self.network.features_of(inputs) if few and epochs > 1 else None
        return self._course(inputs, labels, epochs, history)

    def _course(self, inputs: Raw, labels: Raw, epochs: int, history: bool) -> Iterator[Trace]:
        counts: list[int] = []
        orders, delay = epoch_orders(len(inputs), self.network.seed), self.network.delay
        wait, settled = 0, False
        while len(counts) < epochs and not (self.rule.stops_early and settled):
            counts.append(0)
            likely_epochs = min(epochs, LIKELY_LENGTH * len(counts))
            self._samples_to_come = (likely_epochs - len(counts)) * len(inputs)
            order = next(orders) if self.rule.shuffles(self.network) else None
            for trace in self._epoch(inputs, labels, order, history):
                counts[-1] += int(np.count_nonzero(trace.updated))
                wait = wait_after(trace.updated, wait, delay)
                yield trace
            settled = counts[-1] == 0 and wait <= -len(inputs)
        self._samples_to_come = 0
        if delay:
            yield self.flush(history)
        converges = self.rule.converges
        self.run = Run(len(inputs), tuple(counts), can_converge=converges, settled=settled)

    def answer(self) -> tuple[Raw, int]:
        """The weights that stand for what the rule has learned, and what to divide them by."""
        return self.weights, 1

    def after_load(self, vector: int, unit: int, index: int) -> None:
        """A rule overrides this if loading one word through the weight port changes others."""

    def late_states(self) -> dict[str, bool]:
        """The rule's own states that take long to reach, and whether this model has met each."""
        return {}

    def _epoch(self, inputs: Raw, labels: Raw, order: Raw | None, history: bool) -> Iterator[Trace]:
        for block in self._blocks(len(inputs), history):
            rows = block if order is None else order[block]
            if self._features is None:
                yield self.present(inputs[rows], labels[rows], history=history)
            else:
                yield self._present(self._features[rows], labels[rows], True, history)

    def _blocks(self, rows: int, history: bool = False) -> Iterator[slice]:
        products = self.network.units * self.network.weights_per_sample
        size = max(1, BLOCK_PRODUCTS // (8 if history else 1) // products)
        return (slice(start, start + size) for start in range(0, rows, size))

    def _idle(self, count: int) -> tuple[Any, ...]:
        """The fields of a `Batch`, from `inputs` to `shifts`, for samples that do not learn."""
        features = np.zeros((count, self.network.features), np.int8)
        unlearned = np.zeros(count, np.int64), np.zeros(count, np.bool_)
        return features, *unlearned, *self._no_updates(count)

    def _no_updates(self, count: int) -> tuple[Any, ...]:
        """A `Batch`'s `updated`, `moves` and `shifts`, for a loop to fill in."""
        moves = np.zeros((count, self.network.units), np.int8)
        return np.zeros(count, np.bool_), moves, np.zeros(count, np.int8)

    def _learning(self, labels: Raw, learn: Flags | bool) -> Flags:
        if learn is False or not self.rule.LEARNS_FROM_STREAM:
            return np.zeros(len(labels), np.bool_)
        is_class = self.network.is_class(labels)
        return is_class if learn is True else is_class & learn

    def _present(self, features: Raw, labels: Raw, learn: Flags | bool, history: bool) -> Trace:
        count, delay = len(features), self.network.delay
        if features.shape != (len(labels), self.network.features):
            raise ValueError(f"{len(labels)} labels for inputs of shape {features.shape}")
        labels = np.ascontiguousarray(labels, np.int64)
        learn = self._learning(labels, learn)
        samples = np.ascontiguousarray(features), labels, learn, *self._no_updates(count)
        if delay:
            samples = tuple(map(np.concatenate, zip(self._pending, samples, strict=True)))
        read = self.network.units, self.network.weights_per_sample
        sums = np.empty((delay + count, self.network.units), np.int64)
        weights = np.empty((count if history else 0, *read), np.int64)
        batch = Batch._make([*samples, sums, weights, np.zeros(len(TALLIES), np.int64), delay])
        self._loop(batch)
        if delay:
            self._pending = tuple(part[count:].copy() for part in samples)
        updates, saturations, peak = batch.tally.tolist()
        self.updates += updates
        self.saturations += saturations
        self.peak = max(self.peak, peak)
        applied = batch.updated[: len(weights)].nonzero()[0] - delay
        sums, updated, moves = sums[delay:], batch.updated[delay:], batch.moves[delay:]
        return Trace(sums, updated, weights[:updates], applied, self.constants.fires_on_zero, moves)

    def _loop(self, batch: Batch) -> None:
        self._run(_sums, batch)

    def _run(self, loop: Loop[..., T], batch: Batch, *more: Any, passes: int = 1) -> T:
        """Calls `loop(constants, weights, batch, *more)`, which reads each weight `passes` times
        for each sample."""
        products, variant = passes * self.weights.size, (self.weight_type, batch.inputs.dtype)
        sized = loop.sized(products * len(batch.inputs), variant, products * self._samples_to_come)
        weights = self.weights if sized is loop.plain else self.weights.astype(self.weight_type)
        result = sized(self.constants, weights, batch, *more)
        self.weights[:] = weights
        return result

    def _narrowest_weight_type(self) -> type[np.signedinteger[Any]]:
        """With 16-bit weights a loop works in 32 bits, so every sum and step must fit those."""
        k, form = self.constants, self.network.input_format
        x, w = max(form.highest, -form.lowest), -k.lowest
        largest_sum = w * (self.network.inputs * x + k.one)
        largest_moved = w + max(x * k.gain + (1 << k.gain_frac + self.most_shift), k.bias_step)
        if w <= 1 << 15 and max(largest_sum, largest_moved) < 1 << 31:
            return np.int16
        return np.int32 if w <= 1 << 31 else np.int64
