"""A machine, sized and ready to be generated, and the ways to arrive at one."""

from dataclasses import dataclass, replace
from typing import Any, Self

from mark1.common.wording import counted, number
from mark1.data import Layout, Scale
from mark1.data.scaling import Scaling
from mark1.design.layers import conditioning_for
from mark1.design.options import MachineOptions
from mark1.design.sizing import Start, size_machine
from mark1.design.sizing.raw import raw_format, raw_format_for_model
from mark1.model.learning import Trainer
from mark1.model.model import answers_with_totals, frozen_from
from mark1.model.seen import Seen
from mark1_fpga.flow.targets import TARGETS
from mark1_golden import Format, InputError, Machine


@dataclass(frozen=True, eq=False)
class Basis:
    """Everything that is decided before the weights are sized."""

    scaling: Scaling
    input_format: Format
    """The format after scaling."""
    start: Start
    layout: Layout | None = None
    seen: Seen | None = None
    """The number and range of the training samples, with those of any earlier model."""

    @property
    def takes_frames(self) -> bool:
        return bool(self.layout and self.layout.framing)

    @property
    def scale(self) -> Scale:
        """The scaling that the output units see. A frame's counts are always standardised."""
        return "standard" if self.takes_frames else self.scaling.kind


@dataclass(frozen=True, eq=False)
class Design:
    options: MachineOptions
    basis: Basis
    machine: Machine
    notes: tuple[str, ...]
    """What the user should hear about: above all, whatever was rounded or clipped."""

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=(*self.notes, *notes))


def conditioned(basis: Basis, options: MachineOptions, *, has_data: bool) -> Basis:
    """Adds the layer that scales raw inputs on the chip, if the options ask for it."""
    if not options.raw_inputs:
        return basis
    if basis.takes_frames:
        if basis.scaling.kind != "none" or options.raw_bits:
            raise InputError(
                "a core with frames has no scaling on the chip. If it is trained on whole numbers "
                "it takes them as they are, and --input-bits gives their width."
            )
        return basis
    if basis.scaling.kind == "none":
        raise InputError("--raw-inputs needs standard scaling, from DATA or from a model")
    if has_data and basis.seen:
        raw = raw_format(options, basis.seen.low, basis.seen.high)
    else:
        raw = raw_format_for_model(options, basis.scaling, basis.input_format, basis.seen)
    conditioning = conditioning_for(basis.scaling, basis.input_format, raw)
    return replace(basis, start=replace(basis.start, conditioning=conditioning))


def design_for(options: MachineOptions, basis: Basis, trainer: Trainer | None) -> Design:
    options = options.with_rule(basis.scale)
    if options.delay_samples() is None:
        settled = replace(options, delay=_least_delay(options, basis, trainer))
        return replace(design_for(settled, basis, trainer), options=options)
    design = (_frozen if options.frozen else _sized)(options, basis, trainer)
    if options.target is None:
        return design
    from mark1_fpga.flow.fit import fitted

    return replace(design, machine=fitted(design.machine, TARGETS[options.target]))


def _least_delay(options: MachineOptions, basis: Basis, trainer: Trainer | None) -> int:
    """The delay shapes the training, which sizes the core, which decides the delay that it needs.

    So the first guess is from a core sized without data, and each guess is then tried.
    """
    from mark1_hdl import pipeline_of

    def needed(trainer: Trainer | None, **changes: Any) -> int:
        design = design_for(replace(options, frozen=False, **changes), basis, trainer)
        return pipeline_of(design.machine).least_delay

    needs: dict[int, int] = {}
    guess = needed(None, delay=1, balance=False)
    while guess not in needs:
        needs[guess] = needed(trainer, delay=guess)
        guess = needs[guess]
    return min(delay for delay, least in needs.items() if delay >= least)


def _sized(options: MachineOptions, basis: Basis, trainer: Trainer | None) -> Design:
    start, standardised = basis.start, basis.scale == "standard"
    machine = size_machine(
        options, basis.input_format, start, trainer, basis.seen, standardised=standardised
    )
    notes = _roundings(options, start, machine)
    if start.weights is not None and machine.learns and not machine.rule.LEARNS_FROM_STREAM:
        notes += (f"{machine.rule} starts afresh, so training ignores the initial weights",)
    return Design(options, basis, machine, notes)


def _frozen(options: MachineOptions, basis: Basis, trainer: Trainer | None) -> Design:
    """Its weights are given, or else come from training a core that learns."""
    if options.on_chip or options.memory:
        raise InputError("a --frozen core does not learn, so it cannot have a trainer")
    if options.minimal:
        raise InputError("--minimal cannot go with --frozen: it is a core that learns")
    if basis.start.weights is not None:
        return _sized(options, basis, trainer)
    if trainer is None:
        raise InputError("--frozen needs weights: give --init, --model, or DATA to train on")
    learner = _sized(replace(options, frozen=False, serial=False), basis, trainer)
    outcome = trainer.outcome(learner.machine)
    note = f"the frozen weights come from {counted(outcome.run.epochs, 'epoch')} of training"
    if learner.machine.rule.SETTLES:
        note += (
            f", which {'converged' if outcome.run.converged else 'did not converge'}, "
            f"with {counted(outcome.saturations, 'saturation')}"
        )
    trained = trainer.trained(learner.machine)
    given = options.weight_bits is not None or options.weight_frac is not None
    if given and answers_with_totals(trained):
        note += f"; their mean is rounded to {counted(trained.weight_format.frac, 'fraction bit')}"
    machine = replace(frozen_from(trained, keep_format=given), serial=options.serial)
    return Design(options, basis, machine, (*learner.notes, note))


def rounds_steps(machine: Machine) -> bool:
    """Whether `rate * x` can fall between two weights."""
    return machine.gain.denominator > 1 and machine.learns and not machine.rule.SETS_RATE


def _roundings(options: MachineOptions, start: Start, machine: Machine) -> tuple[str, ...]:
    notes, weights = [], machine.weight_format
    if machine.learns and machine.rule.rate != options.learning_rate:
        fraction = f"{machine.rule.rate} = " if machine.rule.rate.denominator > 1 else ""
        rate = fraction + number(float(machine.rule.rate))
        notes.append(f"the rate {number(options.learning_rate)} is rounded to {rate}")
    if machine.rule.margin is not None and options.margin is not None:
        margin = float(machine.sum_format.real(machine.rule.margin))
        if margin != options.margin:
            notes.append(f"the margin {number(options.margin)} is rounded to {number(margin)}")
    if start.weights is not None:
        errors = abs(weights.real(machine.initial_weights) - start.weights)
        if errors.any():
            notes.append(
                f"the initial weights are rounded to {counted(weights.frac, 'fraction bit')}, "
                f"by at most {errors.max():.2g}"
            )
    if rounds_steps(machine):
        exact = weights.frac + machine.gain.denominator.bit_length() - 1
        notes.append(
            f"each step, rate * x, is rounded to {counted(weights.frac, 'fraction bit')}; "
            f"{exact} would hold it exactly"
        )
    return tuple(notes)
