"""Common slips in a hand-written perceptron, each as a model that makes it.

A slip is named only if its model gives every output that the module was seen to give.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from mark1_golden import Format, Machine, Raw, model_of, neuron
from mark1_sim.own.history import History, Load, Sample
from mark1_sim.own.textbook import is_textbook
from mark1_sim.own.timing import slip_of_timing

MOST_STALE = 8
CHECKPOINT_EVENTS = 1024
INTEGER_BITS = 32
"""Of a Verilog `integer`, and of an expression that has a plain number in it."""
KEPT_BY_A_RESET = {
    "the weights and the bias": slice(None),
    "the weights": slice(-1),
    "the bias": slice(-1, None),
}


@dataclass(frozen=True)
class Slip:
    """With only its description, this is the right perceptron."""

    description: str = field(compare=False)
    other_comparison: bool = False
    fixed_bias: bool = False
    moves_away: bool = False
    reversed_inputs: bool = False
    summed_inputs: Format | None = None
    stepped_inputs: Format | None = None
    summed_weights: Format | None = None
    summed_bias: Format | None = None
    sum_format: Format | None = None
    """The formats in which values are read, where that is not their own."""
    unclipped: bool = False
    stored_weights: Format | None = None
    stepped_weights: Format | None = None
    stepped_bias: Format | None = None
    moved_format: Format | None = None
    """How the weights are read in an update, and how its result is, before it is clipped."""
    forwarded: bool = False
    """The next sample sees an update's result before it is stored."""
    stale: int = 0
    fresh_bias: bool = False
    """It is added in a later stage than the products, and so is not stale."""


class _Checkpoint(NamedTuple):
    """How far a replay has come, and the largest magnitudes on its way."""

    weights: Raw
    events: int = 0
    results: int = 0
    updates: int = 0
    largest_sum: int = 0
    largest_weight: int = 0

    def hides(self, slip: Slip, machine: Machine) -> bool:
        """Whether the slip is one of range alone, and no value has yet been out of that range."""
        sums, weights = slip.sum_format, slip.stored_weights or machine.weight_format
        if sums and sums.signed and slip == Slip("", sum_format=sums):
            return self.largest_sum <= sums.highest
        is_of_weights = replace(slip, stored_weights=None, forwarded=False) == Slip(
            "", unclipped=True
        )
        limit = min(weights.highest, machine.weight_format.highest)
        return is_of_weights and self.largest_weight <= limit


def can_name_slips(machine: Machine) -> bool:
    return is_textbook(machine) and not (machine.has_bus or machine.serial)


def slips_behind(histories: Sequence[History], absent: frozenset[str]) -> list[str]:
    """Describes each slip that gives the last two histories, unless the right perceptron does."""
    machine = histories[0].machine
    replays = [(history, _SlippedModel(machine, Slip(""))) for history in histories[-2:]]
    is_right = [right.reproduces(history, absent) for history, right in replays]

    def explains(slip: Slip) -> bool:
        """A long history is replayed only from where the slip could first have shown."""
        for history, right in replays:
            hidden = (point for point in reversed(right.checkpoints) if point.hides(slip, machine))
            if not _SlippedModel(machine, slip, next(hidden, None)).reproduces(history, absent):
                return False
        return True

    if all(is_right):
        return []
    found = (next(filter(explains, kind), None) for kind in _kinds(machine))
    named = [slip.description for slip in found if slip]
    return named or _slip_of_reset(histories, absent) or slip_of_timing(histories[-2:])


def _slip_of_reset(histories: Sequence[History], absent: frozenset[str]) -> list[str]:
    """Tries a right perceptron that begins each history with weights left from the one before."""
    machine = histories[0].machine

    def explains(kept: slice) -> bool:
        weights = model_of(machine).weights
        for history in histories:
            model = _SlippedModel(machine, Slip(""), _Checkpoint(weights))
            if not (history.is_whole and model.reproduces(history, absent)):
                return False
            weights[:, kept] = model.weights[:, kept]
        return True

    names = (name for name, kept in KEPT_BY_A_RESET.items() if explains(kept))
    return [f"rst does not reset {name}: an initial value is set only once" for name in names][:1]


def _kinds(machine: Machine) -> Iterator[list[Slip]]:
    """Each kind of slip, as the forms that it can take."""
    x, w = machine.input_format, machine.weight_format
    right, wrong, fire = (">=", ">", "gt") if machine.fire == "ge" else (">", ">=", "ge")
    test = f"it tests sum {wrong} 0, and should test sum {right} 0"
    yield [Slip(f"{test} (if {wrong} is meant, give --fire {fire})", other_comparison=True)]
    yield [Slip("the bias is never updated", fixed_bias=True)]
    backward = Slip("an update adds where it should subtract, and the reverse", moves_away=True)
    yield _running_away(machine, [backward])
    order = "the inputs are in reverse order: the first belongs in the lowest bits of sample_data"
    yield [Slip(order, reversed_inputs=True)]
    unsigned = list(_unsigned(machine))
    yield _running_away(machine, unsigned) + list(_unsigned_updates(machine, unsigned))
    if not x.signed:
        as_signed = Slip("the inputs are read as signed, and they are unsigned")
        yield list(_reading_inputs(as_signed, Format(x.bits)))[1:]
    needed = machine.sum_format.bits
    yield [
        Slip(f"the sum wraps at {bits} bits, and needs {needed}", sum_format=Format(bits))
        for bits in range(needed - 1, 1, -1)
    ]
    limits = f"should saturate at {w.lowest} and {w.highest}"
    yield [
        Slip(
            f"a weight wraps at {bits} bits, and {limits}",
            unclipped=True,
            stored_weights=Format(bits),
            forwarded=forwarded,
        )
        for forwarded, bits in product((False, True), range(w.bits, 1, -1))
    ]
    yield [Slip(f"a weight grows past its {w.bits} bits, and {limits}", unclipped=True)]
    yield [
        Slip(
            f"the weights are {'one sample' if late == 1 else f'{late} samples'} stale: "
            "a sum is taken before the update ahead of it has been written",
            stale=late,
            fresh_bias=fresh_bias,
        )
        for late, fresh_bias in product(range(1, MOST_STALE + 1), (False, True))
    ]


def _running_away(machine: Machine, slips: list[Slip]) -> list[Slip]:
    """These slips drive the weights to limits that the module would not otherwise have met."""
    widths = Format(machine.weight_format.bits), Format(INTEGER_BITS)
    return slips + [replace(s, unclipped=True, stored_weights=w) for s in slips for w in widths]


def _unsigned(machine: Machine) -> Iterator[Slip]:
    """One unsigned operand makes a whole Verilog expression unsigned, at that one's width."""
    x, w = machine.input_format, Format(machine.weight_format.bits, signed=False)
    text = "the arithmetic is unsigned: one unsigned operand, or a bit select, makes it all so"
    widths = machine.sum_format.bits, INTEGER_BITS, 62
    for weights, bias, bits, signed in product((w, None), (w, None), widths, (True, False)):
        slip = Slip(text, summed_weights=weights, summed_bias=bias)
        slip = replace(slip, sum_format=Format(bits, signed=signed))
        forms = _reading_inputs(slip, Format(x.bits, signed=False)) if x.signed else [slip]
        for form in forms:
            if weights or bias or not signed or form != slip:
                yield form


def _unsigned_updates(machine: Machine, slips: list[Slip]) -> Iterator[Slip]:
    """The same operand makes `weight + x` unsigned too, so a negative weight seems to overflow."""
    bits = machine.weight_format.bits
    w = Format(bits, signed=False)
    for slip, bias, width in product(slips, (None, w), (bits + 1, bits + 2, INTEGER_BITS)):
        yield replace(slip, stepped_weights=w, stepped_bias=bias, moved_format=Format(width))


def _reading_inputs(slip: Slip, form: Format) -> Iterator[Slip]:
    """The slip as it is, and with the inputs misread in the update, the sum, or both."""
    for summed, stepped in product((None, form), repeat=2):
        yield replace(slip, summed_inputs=summed, stepped_inputs=stepped)


def _read_as(values: Raw, form: Format | None) -> Raw:
    return values if form is None else (values - form.lowest) % (1 << form.bits) + form.lowest


class _SlippedModel:
    def __init__(self, machine: Machine, slip: Slip, start: _Checkpoint | None = None) -> None:
        model = model_of(machine)
        self._start = start or _Checkpoint(model.weights)
        self._machine, self._slip, self.weights = machine, slip, self._start.weights.copy()
        self._largest_sum, self._largest_weight = 0, int(abs(self.weights).max())
        self.checkpoints: list[_Checkpoint] = []
        on_zero = model.constants.fires_on_zero != slip.other_comparison
        self._constants = model.constants._replace(fires_on_zero=on_zero)
        self._earlier = deque([self.weights], maxlen=slip.stale + 1)

    def reproduces(self, history: History, absent: frozenset[str]) -> bool:
        results, trace = history.results, history.trace if self._machine.beats == 1 else ()
        first, answered, updates = self._start.events, self._start.results, self._start.updates
        for n, event in enumerate(islice(history.events(), first, None), first):
            if n % CHECKPOINT_EVENTS == 0:
                largest = self._largest_sum, self._largest_weight
                point = _Checkpoint(self.weights.copy(), n, answered, updates, *largest)
                self.checkpoints.append(point)
            if isinstance(event, Load):
                self.weights[event.unit, event.input] = event.weight
                self._largest_weight = max(self._largest_weight, abs(event.weight))
                continue
            if answered == len(results):
                break
            _, answer, updated, *sums = results[answered].tolist()
            own_answer, own_updated, own_sums = self._present(event)
            weights = trace[updates].tolist() if own_updated and updates < len(trace) else None
            answered, updates = answered + 1, updates + own_updated
            if (
                answer != own_answer
                or ("result_updated" not in absent and updated != own_updated)
                or ("result_sums" not in absent and sums != own_sums)
                or (weights and weights != self.weights.ravel().tolist())
            ):
                return False
        return True

    def _present(self, sample: Sample) -> tuple[int, bool, list[int]]:
        machine, slip, k = self._machine, self._slip, self._constants
        x, seen = sample.inputs.astype(np.int64), self._earlier[0]
        if slip.reversed_inputs:
            x = x[::-1]
        products = _read_as(seen[:, :-1], slip.summed_weights) @ _read_as(x, slip.summed_inputs)
        bias = (self.weights if slip.fresh_bias else seen)[:, -1]
        sums = _read_as(products + _read_as(bias, slip.summed_bias) * k.one, slip.sum_format)
        self._largest_sum = max(self._largest_sum, *map(abs, sums.tolist()))
        moves = [0] * len(sums)
        if machine.learns and sample.learn and sample.label < machine.classes:
            for unit, total in enumerate(sums.tolist()):
                wanted = neuron.should_fire(sample.label, unit, len(sums))
                if neuron.needs_update(k, total, wanted):
                    moves[unit] = 1 if wanted != slip.moves_away else -1
        moved = self._update(x, moves) if any(moves) else self.weights
        self._earlier.append(moved if slip.forwarded else self.weights)
        answer = neuron.fires(k, int(sums[0])) if len(sums) == 1 else sums.argmax()
        return int(answer), any(moves), _read_as(sums, machine.result_format).tolist()

    def _update(self, x: Raw, moves: list[int]) -> Raw:
        """Returns the new weights as they were before they were stored."""
        slip, k = self._slip, self._constants
        steps = [neuron.step(k, value) for value in _read_as(x, slip.stepped_inputs).tolist()]
        moved = np.outer(moves, [*steps, 0 if slip.fixed_bias else k.bias_step])
        moved[:, :-1] += _read_as(self.weights[:, :-1], slip.stepped_weights)
        moved[:, -1] += _read_as(self.weights[:, -1], slip.stepped_bias)
        moved = _read_as(moved, slip.moved_format)
        self._largest_weight = max(self._largest_weight, int(abs(moved).max()))
        if slip.unclipped:
            self.weights = _read_as(moved, slip.stored_weights)
        else:
            self.weights = moved.clip(k.lowest, k.highest)
        return moved
