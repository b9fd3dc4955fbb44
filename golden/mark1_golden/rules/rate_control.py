"""The hinge rule's rate control: whether a sample updates the weights, and at what rate.

It sees only a sample's gap and label, so it serves weights and tables alike. The rate falls as
updates add up, and an alarm puts it back to the top when errors become more frequent than they
were. A run of one label is given less and less say. docs/arithmetic.md has the whole rule.
"""

from typing import NamedTuple

import numpy as np

from mark1_golden.compiled import inlined
from mark1_golden.errors import InputError
from mark1_golden.fixed import Raw

FAST_DECAY, SLOW_DECAY = 4, 9
"""At each sample, an error rate loses 1 / 2**decay of its value."""
FAST_ERROR, SLOW_ERROR = 63, 126
"""What a wrong answer adds to each. With nothing but errors, the register is then nearly full."""
RATE_BITS = 8
"""Error rates are compared by their top bits, in 256ths."""
SUDDEN_RISE = 48
"""The sudden alarm: the fast rate is this far over twice the slow one."""
GRADUAL_RISE = 12
"""The gradual alarm: the slow rate is this far over its best, and a quarter of its best more."""
SHIFT_AGES = (1 << 6, 1 << 7, 1 << 8, 1 << 9, 1 << 10, 1 << 11, 1 << 17, 1 << 18)
"""The rate is at its top from the first of these ages, and is halved at each of the others."""
YOUNGEST, OLDEST = SHIFT_AGES[0], SHIFT_AGES[-1]
NEAR_SHIFT, FAR_SHIFT = 1, 3
"""A right answer's step is halved this many more times: if its gap is small, and if it is not."""
NEAR_BITS = 3
"""A gap is small if it is within margin >> NEAR_BITS."""
RUN_BEGINS, RUN_ENDS = 4, 16
"""After this many updates with no other label between them, a label takes the smallest steps, and
then none. Otherwise it would pull every answer its way."""
WHOLE_SHARE = 256
NO_UPDATE = -1


class RateState(NamedTuple):
    """The rule's registers, all unsigned. The defaults are an untrained core's."""

    fast: int = 0
    """The error rate over about 16 samples."""
    slow: int = 1 << 15
    """The error rate over about 512 samples."""
    best: int = 1 << 7
    """The slow rate to get back to, in 256ths: its lowest so far, unless an alarm raised it."""
    age: int = SHIFT_AGES[2]
    """64, plus the updates since the last alarm."""
    last_label: int = 0
    repeats: int = 0
    """The updates since the label last changed."""
    credit: int = 0
    """For balance: the shares of an update that have not yet made a whole one."""

    def check(self) -> None:
        for name, value, bits in zip(self._fields, self, STATE_BITS, strict=True):
            low, high = (YOUNGEST, OLDEST) if name == "age" else (0, (1 << bits) - 1)
            if not low <= value <= high:
                raise InputError(f"the register {name} holds {low} to {high:,}, not {value:,}")


STATE_BITS = RateState(
    fast=10,
    slow=16,
    best=RATE_BITS,
    age=OLDEST.bit_length(),
    last_label=8,
    repeats=RUN_ENDS.bit_length(),
    credit=8,
)
FAST, SLOW, BEST, AGE, LAST_LABEL, REPEATS, CREDIT = range(len(STATE_BITS))

PENDING, SHOWN = range(2)
MIDDLE_AGE, OLD_AGE, SUDDEN, GRADUAL, LONG_RUN = 1, 2, 4, 8, 16
LATE_STATES = {
    "the rate after 2,000 updates": MIDDLE_AGE,
    "the lowest rate": OLD_AGE,
    "the rate's alarm at a sudden rise in errors": SUDDEN,
    "the rate's alarm at a gradual rise in errors": GRADUAL,
    "the end of learning in a long run of one label": LONG_RUN,
}


class RateControl(NamedTuple):
    """What `step_shift` needs, in a form that a compiled loop can read."""

    registers: Raw
    """The fields of `RateState`, as an array."""
    margin: int
    shares: Raw
    """By class: the 256ths of its margin violations that update."""
    late: Raw
    """Flags of `LATE_STATES`. One is pending until the rate of a later update has shown it."""

    def late_states(self) -> dict[str, bool]:
        return {name: bool(self.late[SHOWN] & flag) for name, flag in LATE_STATES.items()}


def new_rate_control(registers: Raw, margin: int, shares: tuple[int, ...]) -> RateControl:
    return RateControl(registers, margin, np.array(shares, np.int64), np.zeros(2, np.int64))


@inlined
def step_shift(control: RateControl, gap: int, label: int, untaught: bool) -> int:
    """Updates the registers for one sample. Returns how often its step is halved, or NO_UPDATE.

    `untaught` says that the label is a spare class with nothing learned yet.
    """
    r, wrong = control.registers, gap <= 0
    r[REPEATS] *= label == r[LAST_LABEL]
    r[LAST_LABEL], in_run = label, r[REPEATS] >= RUN_BEGINS
    recent, usual = r[FAST] >> 2, r[SLOW] >> 8
    if not in_run:  # One class's errors say little about drift.
        r[FAST] += FAST_ERROR * wrong - (r[FAST] >> FAST_DECAY)
        r[SLOW] += SLOW_ERROR * wrong - (r[SLOW] >> SLOW_DECAY)
    if gap > control.margin or not _may_update(control, label):
        return NO_UPDATE

    r[REPEATS] += 1
    age_shift = -1
    for age in SHIFT_AGES:
        age_shift += r[AGE] >= age
    control.late[SHOWN] |= control.late[PENDING] | MIDDLE_AGE * (age_shift == 5)

    counted, best = wrong and not in_run, r[BEST]
    sudden = counted and (recent > 2 * usual + SUDDEN_RISE or untaught)
    gradual = counted and usual > best + (best >> 2) + GRADUAL_RISE and age_shift > 0
    if sudden or gradual:
        control.late[PENDING] = 0 if sudden and gradual else SUDDEN if sudden else GRADUAL
        r[AGE], r[BEST] = YOUNGEST, usual if sudden else best + 1
    else:
        control.late[PENDING] = OLD_AGE * (r[AGE] == OLDEST)
        r[AGE], r[BEST] = min(r[AGE] + 1, OLDEST), min(best, usual)

    if in_run or gap > control.margin >> NEAR_BITS:
        return age_shift + FAR_SHIFT
    return age_shift + (0 if wrong else NEAR_SHIFT)


@inlined
def _may_update(control: RateControl, label: int) -> bool:
    """Whether a sample that violates the margin updates. A long run or balance may prevent it."""
    r = control.registers
    if r[REPEATS] >= RUN_ENDS:
        control.late[SHOWN] |= LONG_RUN
        return False
    credit: int = r[CREDIT] + control.shares[label]
    r[CREDIT] = credit % WHOLE_SHARE
    return credit >= WHOLE_SHARE
