"""Every property of each core, and the equivalence of a few that are small enough for their own."""

from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction

from cores import CORES
from machines import frame_core
from mark1_fpga.formal import Outcome, findings
from mark1_golden import Classic, Format, Frozen, Machine
from tasks import run_all

SECONDS = 900
BIT = Format(1, signed=False)
START = ((1, -2, 1, -1), (-1, 1, 0, 1), (0, 1, -2, 0))


def _tiny(inputs, input_format, weight_bits, **options):
    return Machine(
        inputs=inputs, input_format=input_format, weight_format=Format(weight_bits), **options
    )


TINY = {
    "tiny, frames": frame_core(2, 7, 3, 2, Format(3), serial=True),
    "tiny, pipelined": _tiny(2, Format(2), 4),
    "tiny, every stage": _tiny(2, BIT, 16, pipeline=9, rule=Classic(margin=1)),
    "tiny, folded": _tiny(3, Format(2), 4, lanes=2, init=START[:1]),
    "tiny, one lane": _tiny(3, BIT, 3, lanes=1, pipeline=0, fire="ge"),
    "tiny, three lanes": _tiny(4, BIT, 3, lanes=3),
    "tiny, 3 classes": _tiny(
        3, BIT, 2, lanes=2, classes=3, rule=Classic(rate=Fraction(3, 4)), init=START
    ),
    "tiny, frozen": _tiny(3, Format(2), 4, lanes=2, rule=Frozen(), init=((3, 7, -5, 1),)),
}
DELAYED = {
    "delayed, in block RAMs": _tiny(17, Format(2), 4, lanes=1, delay=1, family="ecp5"),
    "delayed averaged": replace(CORES["averaged"], delay=3, classes=3),
    "delayed tables": replace(CORES["tables"], delay=2, lanes=5),
}
"""Each has its own way from an update to the next sum, which the shared cores lack."""
ON_A_MODEL = "proved on a scale model"
GOOD = (Outcome.PROVED, ON_A_MODEL, Outcome.NOT_CHECKED)


def outcomes_of(name):
    """Of each property that applies, with its detail."""
    only = ["equivalence"] if name in TINY else ["delay", "data"] if name in DELAYED else None
    return {
        f.name: (
            ON_A_MODEL if f.outcome == Outcome.PROVED and f.is_on_a_model else f.outcome,
            f.detail,
        )
        for f in findings((CORES | DELAYED | TINY)[name], SECONDS, only=only)
        if f.outcome != Outcome.NOT_APPLICABLE
    }


def main():
    names, faults, total = [*CORES, *DELAYED, *TINY], [], Counter()
    for name, found in zip(names, run_all(outcomes_of, [(name,) for name in names]), strict=True):
        claims = defaultdict(list)
        for claim, (outcome, detail) in found.items():
            claims[outcome].append(claim)
            total[outcome] += 1
            if outcome not in ([Outcome.PROVED] if name in TINY else GOOD):
                faults.append(f"{name}, {claim}: {outcome} {detail}")
        print(f"{name}:", "; ".join(f"{o}: {', '.join(each)}" for o, each in claims.items()))
    print("In all:", ", ".join(f"{count} {outcome}" for outcome, count in total.items()))
    print(*faults, sep="\n")
    return not faults
