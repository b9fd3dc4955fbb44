"""The weights' format, which completes the machine.

Weights get the most fraction bits that any of these needs: the smallest step, which is the rate
times the inputs' last bit; hinge's or maxover's own steps; and --init and --margin. With
--weight-bits alone, fraction bits are given up until the largest weight fits, but never those
that the bias's step needs. Weights that still do not fit saturate.

Hinge needs no trial run. Its weights reach 16 either way, or 4 with --weight-bits alone, and its
tables keep 4 whole bits. Some saturate, which does no harm.

A frozen core keeps averaged's answers exactly by taking its totals as the weights, which read as
the mean times a factor between 0.5 and 1. If a weight format is given, the mean is rounded to it.
"""

import math
from collections.abc import Callable

import numpy as np

from mark1.design.options import MachineOptions
from mark1.design.sizing.precision import faithful_frac, to_significant_bits
from mark1.design.sizing.start import Start
from mark1.design.spare_classes import rule_with_room
from mark1.model.learning import Trainer
from mark1.model.seen import Seen
from mark1_golden import RULES, Format, InputError, Machine, Rule, model_of
from mark1_golden.layers.layer import inputs_behind
from mark1_golden.layers.tables import TABLE_WEIGHTS
from mark1_golden.limits import MAX_BITS, MAX_FRAC, MAX_MEMORY
from mark1_golden.rules.rule import Task

RATE_BITS = 8
USUAL_BITS = 16
QUICK_BITS = 16, 32
"""The model is quicker with weights this narrow, so a trial run tries them first."""
USUAL_MEMORY = 256
SPARE_BITS = 2
"""Bits left free above the run's largest weight, because a deployed core keeps learning."""


def size_machine(
    options: MachineOptions,
    input_format: Format,
    start: Start,
    trainer: Trainer | None,
    seen: Seen | None = None,
    *,
    standardised: bool,
) -> Machine:
    """The machine that the options describe, with a weight format that suits the data."""
    layers = tuple(filter(None, (start.conditioning, *start.hidden_layers)))
    _, input_format = inputs_behind(start.hidden_layers, start.inputs, input_format)
    rows = len(trainer.inputs) if trainer else seen.samples if seen else USUAL_MEMORY
    rule, memory = _rule(options, start, rows), _memory(options, rows)
    labels = (trainer.labels, trainer.class_weights) if trainer else (np.empty(0, np.int64), ())
    rule = rule.suited_to(Task(input_format, standardised, start.classes, *labels))
    if start.spare_classes:
        rule = rule_with_room(rule, start.spare_classes)
    if trainer and 0 < memory < rows:
        others = sorted(name for name, each in RULES.items() if not each.NEEDS_MEMORY)
        raise InputError(
            f"the trainer holds {memory:,} samples, and there are {rows:,}. Its limit is "
            f"{MAX_MEMORY:,}; these rules can do without it: {', '.join(others)}."
        )

    def machine_with(bits: int, frac: int) -> Machine:
        weight_format, sums = Format(bits, frac), Format(1, frac + input_format.frac)
        sized = rule.resuming(start.source.rule, frac - start.frac) if start.source else rule
        if options.margin is not None:
            sized = sized.taking(sized.values() | {"margin": sums.raw(options.margin)})
        return Machine(
            inputs=start.inputs,
            classes=start.classes,
            input_format=input_format,
            weight_format=weight_format,
            fire=options.fire or "gt",
            init=start.raw(weight_format),
            layers=layers,
            rule=sized,
            memory=memory,
            reshuffle=options.reshuffle,
            seed=options.seed,
            delay=(options.delay_samples() or 0) if rule.LEARNS else 0,
            lanes=options.lanes,
            pipeline=options.pipeline,
            bus=options.bus,
            stream_bits=options.stream_bits,
            minimal=options.minimal,
            serial=options.serial,
        )

    return machine_with(*_weight_format(machine_with, options, rule, input_format, start, trainer))


def _weight_format(
    machine_with: Callable[[int, int], Machine],
    options: MachineOptions,
    rule: Rule,
    input_format: Format,
    start: Start,
    trainer: Trainer | None,
) -> tuple[int, int]:
    """Bits and fraction bits, from a trial run at full width or, without data, from one update."""
    bits, frac = options.weight_bits, options.weight_frac
    if bits is not None and frac is not None:
        return bits, frac
    is_sized_by_a_run = rule.weight_whole_bits() is None
    if options.tables and not is_sized_by_a_run:
        return _table_weights(bits, frac, start)
    if frac is None:
        frac = _ideal_frac(options, rule, input_format, start)
    # What the rule keeps may be wider than the weights, and must fit the model too.
    wider_by = rule.storage(Format(1)).format.bits - 1
    widest = max(2, _widest_bits(start.inputs, input_format) - wider_by)
    trial = machine_with(widest, frac)
    if trainer and is_sized_by_a_run and rule.LEARNS_FROM_STREAM and start.weights is None:
        narrow = (machine_with(width, frac) for width in QUICK_BITS if width < widest)
        trial = next(filter(trainer.never_saturates, filter(_is_quick, narrow)), trial)
    needed = _needed_bits(trial, trainer)
    if start.source and start.source.rule.kept:
        needed = max(needed, start.source.weight_format.bits - start.frac + frac - SPARE_BITS)
    if bits is not None:
        # Give up fraction bits to make room, but not those that a step of the bias needs.
        fewest = min(frac, rule.least_weight_frac(input_format))
        frac = max(fewest, frac - max(0, needed - bits))
        while frac > fewest and not start.fits(Format(bits, frac)):
            frac -= 1
        return bits, frac
    if needed > widest:
        counts = " or --count-bits" if wider_by else ""
        raise InputError(
            f"too wide: with {input_format} inputs, the weights outgrow the {widest} bits that "
            f"the model can hold. Use --scale standard or fewer input bits{counts}, or give "
            "--weight-bits to let them saturate."
        )
    usual = TABLE_WEIGHTS.bits if options.tables else USUAL_BITS
    return min(max(usual, needed + SPARE_BITS), widest), frac


def _is_quick(machine: Machine) -> bool:
    """Whether the model can work in a type that is as narrow as the weights."""
    return np.iinfo(model_of(machine).weight_type).bits == machine.weight_format.bits


def _table_weights(bits: int | None, frac: int | None, start: Start) -> tuple[int, int]:
    """Returns bits and fraction bits. A weight may saturate, since other tables make up for it."""
    whole = TABLE_WEIGHTS.bits - TABLE_WEIGHTS.frac
    if start.weights is not None:
        low, high = math.floor(start.weights.min()), math.floor(start.weights.max())
        whole = max(whole, Format.holding(low, high, signed=True).bits)
    if frac is None:
        frac = TABLE_WEIGHTS.frac if bits is None else max(bits - whole, 0)
    return bits or whole + frac, frac


def _rule(options: MachineOptions, start: Start, rows: int) -> Rule:
    """The rule without its margin and its kept state, which depend on the weights' format."""
    kept = start.source.rule.kept if start.source else None
    samples = max((row[-1] for row in kept or ()), default=0) + rows * options.epoch_limit
    kind, rate = options.core_rule, to_significant_bits(options.learning_rate, RATE_BITS)
    given = options.rule_options | {"rate": rate, "balance": options.balance}
    return kind.taking(kind.sized_for(samples) | given)


def _memory(options: MachineOptions, rows: int) -> int:
    if options.memory is None and (options.on_chip or options.core_rule.NEEDS_MEMORY):
        return min(1 << (rows - 1).bit_length(), MAX_MEMORY)
    return options.memory or 0


def _ideal_frac(options: MachineOptions, rule: Rule, input_format: Format, start: Start) -> int:
    """The fraction bits that hold the initial weights, the smallest step and the margin."""
    frac = max(start.frac, rule.ideal_weight_frac(input_format))
    if options.margin and rule.LEARNS:
        frac = max(frac, faithful_frac(np.array([options.margin])) - input_format.frac)
    return min(frac, MAX_FRAC)


def _widest_bits(inputs: int, form: Format) -> int:
    """The most weight bits that keep the sum within the model's integers."""
    growth = (inputs * max(form.highest, -form.lowest) + (1 << form.frac)).bit_length()
    return max(2, MAX_BITS - growth)


def _needed_bits(wide: Machine, trainer: Trainer | None) -> int:
    """The fewest weight bits that never saturate. If `wide` saturates, more than it has."""
    if (whole := wide.rule.weight_whole_bits()) is not None:
        # Weights that have grown into the spare bits since are no reason for more.
        start = int(np.abs(wide.initial_weights).max() - 1).bit_length() + 1 - SPARE_BITS
        return max(whole + wide.weight_format.frac, start)
    if trainer is None or not wide.learns:
        peak = int(np.abs(wide.initial_weights).max())
        if wide.learns:
            x = wide.input_format
            peak += math.ceil(wide.gain * max(x.highest, -x.lowest, 1 << x.frac))
    else:
        outcome = trainer.outcome(wide)
        peak = outcome.peak << bool(outcome.saturations)
    return peak.bit_length() + 1
