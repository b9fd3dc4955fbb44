"""Puts a failure into words: the sample at which it came, and what may have caused it."""

from collections.abc import Sequence

import numpy as np

from mark1_golden import Raw, model_of
from mark1_sim.bench.script import Fault
from mark1_sim.own.history import History, Load
from mark1_sim.own.textbook import is_textbook

MOST_VALUES, MOST_UNITS = 16, 10


def sample_in_full(history: History, number: int, absent: frozenset[str]) -> list[str]:
    """Sample `number` since the reset, with what the model and the module each made of it."""
    machine, model, results = history.machine, model_of(history.machine), history.results
    seen = -1
    for event in history.events():
        if isinstance(event, Load):
            model.weights[event.unit, event.input] = event.weight
        elif (seen := seen + 1) < number:
            model.present(event.inputs[None], np.array([event.label]), event.learn)
        else:
            break
    else:
        return []
    rows = [("inputs", _values(event.inputs))]
    if machine.learns:
        rows.append(("label", f"{event.label}{'' if event.learn else ', not to be learned'}"))
    before = model.weights.copy()
    trace = model.present(event.inputs[None], np.array([event.label]), event.learn)
    rows += _weights("weights before" if machine.learns else "weights", before)
    expected_update = trace.updated[0] if machine.learns else None
    rows.append(("expected", _result(trace.classes[0], expected_update, trace.sums[0])))
    if number < len(results):
        _, answer, updated, *sums = results[number].tolist()
        shown_sums = None if "result_sums" in absent else sums
        shown_update = updated if machine.learns and "result_updated" not in absent else None
        rows.append(("the module gave", _result(answer, shown_update, shown_sums)))
    if trace.updated[0]:
        rows += _weights("weights after", model.weights)
    whose = "The weights shown are the model's."
    if absent and not machine.learns and is_textbook(machine):
        whose += " If yours differ, give them with --init, bias last."
    return [*(f"  {heading:<17}{text}" for heading, text in rows), whose]


def advice_on(fault: str, history: History) -> list[str]:
    """What usually lies behind a fault at the ports."""
    if "X or Z" in fault:
        return [
            "An output is X or Z if nothing drives it, if rst leaves a register unset,",
            "or if result_valid rises before the first result has reached it.",
        ]
    if fault == Fault.HUNG and history.is_whole and not len(history.results):
        return [
            "It gave no result since its reset. result_valid must be high once for each sample, "
            "and sample_ready, if there is one, must rise."
        ]
    if fault == Fault.HUNG:
        return ["If it cannot take a sample in every clock, it needs sample_ready."]
    if fault == Fault.EXTRA_RESULT:
        return [
            "result_valid must be high for just one transfer for each sample, and low on reset."
        ]
    return []


def naming(slips: Sequence[str]) -> list[str]:
    if not slips:
        return []
    which = "This slip gives" if len(slips) == 1 else "Each of these slips gives"
    return [f"{which} exactly the behaviour seen:", *(f"  {slip}" for slip in slips)]


def _values(values: Raw | Sequence[int]) -> str:
    shown = ", ".join(str(value) for value in values[:MOST_VALUES])
    hidden = len(values) - MOST_VALUES
    return f"{shown} and {hidden:,} more" if hidden > 0 else shown


def weights_in_words(weights: Raw) -> list[str]:
    """A line for each unit."""
    lines = [f"{_values(row[:-1])}; bias {row[-1]}" for row in weights[:MOST_UNITS]]
    if len(weights) > 1:
        lines = [f"unit {unit}: {line}" for unit, line in enumerate(lines)]
    return lines


def _weights(heading: str, weights: Raw) -> list[tuple[str, str]]:
    return [("" if n else heading, line) for n, line in enumerate(weights_in_words(weights))]


def _result(answer: int, updated: int | None, sums: Raw | Sequence[int] | None) -> str:
    parts = [f"class {answer}"]
    if sums is not None:
        parts.append(f"{'sum' if len(sums) == 1 else 'sums'} {_values(sums)}")
    if updated is not None:
        parts.append("an update" if updated else "no update")
    return "; ".join(parts)
