"""Formats in which the weights that a user gives keep their answers on the data."""

from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from operator import or_
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mark1.common.blocks import row_blocks
from mark1.common.wording import counted
from mark1.data.scaling import Reals, Scaling
from mark1.design.options import MachineOptions
from mark1.design.sizing.inputs import EXACT_BITS, Extent
from mark1.design.sizing.start import Start
from mark1.design.sizing.weights import size_machine
from mark1.model.learning import classify
from mark1_golden import Format, Frozen, InputError, Machine, Raw
from mark1_golden.layers.layer import through
from mark1_golden.limits import MAX_BITS

TIE = 2e-15
"""Sums this close, relative to their terms, count as equal: 0.1 + 0.2 is 0.3."""


@dataclass(frozen=True, eq=False)
class GivenWeights:
    options: MachineOptions
    weights: Reals
    """The given weights, in the units of `values`: a row for each output unit, bias last."""
    values: Reals
    """Every training and test sample, or what the layers make of it."""
    scaling: Scaling
    _encoded: dict[Format, Raw] = field(default_factory=dict, init=False, repr=False)
    """The values in the format that was tried last."""

    @classmethod
    def on(
        cls, tables: list[NDArray[Any]], options: MachineOptions, scaling: Scaling, start: Start
    ) -> Self | None:
        """None unless the machine answers with weights from --init."""
        weights = options.given_weights()
        used = options.core_rule.LEARNS_FROM_STREAM or not options.core_rule.LEARNS
        if weights is None or start.source or not used:
            return None
        values = np.concatenate(tables, dtype=np.float64)
        if layers := start.hidden_layers:
            outputs = through(layers, scaling.encode(values, layers[0].format).inputs)
            values, scaling = layers[-1].output_format.real(outputs), Scaling.none(start.inputs)
        return cls(options, weights.reshape(-1, start.inputs + 1), values, scaling)

    def fit(self, form: Format, start: Start) -> tuple[Format, Start]:
        """Add range, and then precision, until no answer changes. Given formats are kept."""
        if not self._changed(self._sized(form, start)):
            return form, start
        if layers := start.hidden_layers:
            return form, self._refined(layers[-1].output_format, start)[1]
        return self._refined(self._unclipped(form), start)

    def check(self, machine: Machine) -> list[str]:
        """Changed answers are a note if the user chose the formats, and otherwise an error."""
        if not (changed := self._changed(machine)):
            return []
        options, loss = self.options, f"{changed:,} of {counted(len(self.values), 'sample')}"
        formats = options.input_bits, options.input_frac, options.weight_bits, options.weight_frac
        if all(bits is None for bits in formats):
            raise InputError(
                f"no format that the model holds keeps the answers of --init: {loss} would "
                "change. Give --input-bits to accept that."
            )
        return [f"in these formats, the weights of --init change their answer on {loss}"]

    def _sized(self, form: Format, start: Start) -> Machine:
        """A machine in this input format. It only answers, so it needs no class counts."""
        options = replace(self.options, balance=False)
        standardised = self.scaling.kind == "standard"
        return size_machine(options, form, start, None, standardised=standardised)

    def _unclipped(self, form: Format) -> Format:
        """Add only the range that the answers need: an unclipped outlier makes a huge update."""
        while self.options.input_bits is None and form.bits < MAX_BITS:
            low, high = self.scaling.range_of(form)
            if np.array_equal(self._winners(self.values.clip(low, high)), self._exact_winners):
                break
            signed = form.signed or bool((self.values < low).any())
            form = Format(form.bits + 1, form.frac, signed)
        return form

    def _refined(self, form: Format, start: Start) -> tuple[Format, Start]:
        """Add one fraction bit at a time, to the inputs or the weights: whichever errs more."""
        unrefined, options = (form, start), self.options
        inputs_free = options.input_bits is None and options.input_frac is None
        for _ in range(2 * MAX_BITS):
            try:
                machine = self._sized(form, start)
            except InputError:  # It has become too wide.
                break
            start = replace(start, frac=machine.weight_format.frac)
            if not self._changed(machine):
                return form, start
            if (untied := self._untied(machine)) and not self._changed(untied):
                return form, replace(start, raw_weights=untied.init)
            if inputs_free and self._inputs_are_coarser(machine):
                form = Format(form.bits + 1, form.frac + 1, form.signed)
            elif options.weight_frac is None:
                start = replace(start, frac=start.frac + 1)
            else:
                break
        return unrefined

    def _inputs_are_coarser(self, machine: Machine) -> bool:
        """Whether rounding the inputs adds more error to the sums than rounding the weights."""
        form, inputs = machine.input_format, self._inputs(machine)
        slopes = abs(self.scaling.to_machine_units(self.weights)[:, :-1]).mean(axis=0)
        ends, from_inputs, sizes = form.real([form.lowest, form.highest]), 0.0, len(inputs)
        for rows in row_blocks(self.values):
            held = form.real(inputs[rows])
            scaled = (self.values[rows] - self.scaling.offset) * self.scaling.scale
            from_inputs += (abs(held - scaled.clip(*ends)) @ slopes).sum()
            sizes += abs(held).sum()
        return bool(from_inputs > machine.weight_format.real(1) * sizes / 2)

    def _untied(self, machine: Machine) -> Machine | None:
        """A tie in decimals is never exact in binary, so shift the biases to decide it alike."""
        tied = self._exact_winners.sum(axis=1) > 1
        if not tied.any():
            return None
        form, raw = machine.weight_format, np.array(machine.initial_weights)
        sums = _sums(machine.input_format.real(self._inputs(machine)[tied]), form.real(raw))
        error = float(abs(sums - _sums(self.values[tied], self.weights)).max())
        sides = [-2 * unit for unit in range(machine.units)]  # The first class wins a tie.
        if machine.units == 1:
            sides = [1 if machine.fire == "ge" else -1]
        steps = form.raw(error) + 1
        rows = zip(machine.initial_weights, sides, strict=True)
        init = tuple((*row[:-1], row[-1] + side * steps) for row, side in rows)
        return replace(machine, init=init) if all(form.holds(row[-1]) for row in init) else None

    def _changed(self, machine: Machine) -> int:
        """How many samples the machine answers differently from the exact weights."""
        bare = Machine(
            inputs=machine.inputs,
            classes=machine.classes,
            input_format=machine.input_format,
            weight_format=machine.weight_format,
            fire=machine.fire,
            init=machine.init,
            rule=Frozen(),
        )
        winners = self._exact_winners
        fires_on_a_tie = machine.units == 1 and machine.fire == "ge"
        wanted = winners[:, 1] if fires_on_a_tie else winners.argmax(axis=1)
        return int((classify(bare, self._inputs(machine)) != wanted).sum())

    def _inputs(self, machine: Machine) -> Raw:
        if (form := machine.input_format) not in self._encoded:
            self._encoded.clear()
            self._encoded[form] = self.scaling.encode(self.values, form).inputs
        return self._encoded[form]

    @cached_property
    def _exact_winners(self) -> NDArray[np.bool_]:
        return self._winners(self.values)

    def _winners(self, values: Reals) -> NDArray[np.bool_]:
        """By sample and class: whether its sum is the largest. Of two classes, the first has 0."""
        with np.errstate(over="ignore", invalid="ignore"):
            sums = _sums(values, self.weights)
            slack = TIE * _sums(abs(values), abs(self.weights)).max(axis=1, keepdims=True)
            if len(self.weights) == 1:
                sums = np.column_stack([np.zeros(len(sums)), sums])
            winners: NDArray[np.bool_] = sums >= sums.max(axis=1, keepdims=True) - slack
        return winners


def needs_no_scaling(options: MachineOptions, tables: list[NDArray[Any]]) -> bool:
    """Scaling only helps learning, and frozen weights are exact on unscaled whole numbers."""
    if options.core_rule.LEARNS or options.given_weights() is None or options.a_units:
        return False
    extent = reduce(or_, map(Extent.of, tables))
    fits = extent.format_with(0).bits <= (options.input_bits or EXACT_BITS)
    return extent.frac == 0 and fits and not options.input_frac


def _sums(values: Reals, weights: Reals) -> Reals:
    return values @ weights[:, :-1].T + weights[:, -1]
