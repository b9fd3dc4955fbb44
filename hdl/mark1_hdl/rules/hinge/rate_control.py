"""The registers from which the hinge rule sets its own rate."""

from myhdl import always, always_comb, always_seq

from mark1_golden.rules import judge as model
from mark1_golden.rules.judge import (
    CREDIT,
    ERROR,
    FAR_GRADE,
    FAST_DECAY,
    GRADUAL_RISE,
    LEVEL_AGES,
    NEAR_GRADE,
    PACE_BITS,
    RATE_BITS,
    SLOW_DECAY,
    SUDDEN_RISE,
    YOUNGEST,
)
from mark1_hdl.parts.delay import delay, flag_delay
from mark1_hdl.parts.module import module
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Bundle, Clock, Logic, bit, like, word
from mark1_hdl.rules.hinge.gap import Gap
from mark1_hdl.rules.hinge.settings import HingeDeciding

LEVEL_BITS = tuple(age.bit_length() - 1 for age in LEVEL_AGES)
"""Each level begins when the age reaches this bit."""


class RateState(Bundle):
    """All that the rule learns beside the weights."""

    def __init__(self, at_reset: model.Pace) -> None:
        fast, slow, best, age, credit = at_reset
        self.fast = word(PACE_BITS.fast, "the error rate over about 16 samples", reset=fast)
        self.slow = word(PACE_BITS.slow, "the error rate over about 1,024 samples", reset=slow)
        self.best = word(PACE_BITS.best, "the lowest slow error rate since the alarm", reset=best)
        self.age = word(PACE_BITS.age, "64, plus the updates since the last alarm", reset=age)
        self.credit = word(PACE_BITS.credit, "256ths of an update, saved up", reset=credit)


@module
def rate_control(
    clock: Clock, most_shift: int, deciding: HingeDeciding, gap: Gap, rate_state: RateState
) -> Logic:
    """The rate control. The rate falls as updates add up, and an alarm puts it back to the top when
    errors become more frequent than they were. A right answer moves the weights less.

    The rate is a power of two, given as a right shift. The control works one clock after
    each decision, and can take a decision in every clock.
    """
    learning = bit("a sample that may be learned from has its decision")
    updating = bit("that sample updates the weights")
    learned, updated = bit("`learning`, one clock later"), bit("`updating`, one clock later")
    was_wrong, alarm = (
        bit("that sample's answer was wrong"),
        bit("errors have become more frequent"),
    )
    margin_shift, age_shift = deciding.margin_shift, deciding.age_shift
    halvings = word(
        len(deciding.input_shift) + 2, "the part of the shift that depends on the sample"
    )
    sample_shift = like(halvings, "`halvings`, one clock later")
    shift = word(len(sample_shift) + 1, "both parts, before they are limited")
    recent = word(RATE_BITS, "the fast error rate, in 256ths")
    usual = word(RATE_BITS, "the slow error rate, in 256ths")
    sudden_limit = word(RATE_BITS + 2, "`recent` above this raises the alarm")
    gradual_limit = word(RATE_BITS + 1, "`usual` above this raises the alarm")
    fast_decay = word(
        len(rate_state.fast) - FAST_DECAY, "what the fast error rate forgets in a sample"
    )
    slow_decay = word(
        len(rate_state.slow) - SLOW_DECAY, "what the slow error rate forgets in a sample"
    )
    fast_bits, slow_bits, age_bits = len(rate_state.fast), len(rate_state.slow), len(rate_state.age)
    fast_top, slow_top, oldest = fast_bits - RATE_BITS, slow_bits - RATE_BITS, LEVEL_BITS[-1]
    bit_1, bit_2, bit_3, bit_4, bit_5, bit_6, bit_7 = LEVEL_BITS[1:]
    load_fast, load_slow, load_best, load_age = deciding.registers.loads[:CREDIT]
    loaded = deciding.registers.word

    @always_comb
    def read_decision() -> None:
        learning.next = deciding.taken and deciding.learn
        updating.next = deciding.taken and deciding.wrong
        margin_shift.next = 0 if gap.wrong else NEAR_GRADE if gap.near else FAR_GRADE

    @always_comb
    def add_margin_shift() -> None:
        halvings.next = deciding.input_shift + margin_shift

    @always_comb
    def read_rates() -> None:
        recent.next = rate_state.fast[fast_bits:fast_top]
        usual.next = rate_state.slow[slow_bits:slow_top]
        fast_decay.next = rate_state.fast[fast_bits:FAST_DECAY]
        slow_decay.next = rate_state.slow[slow_bits:SLOW_DECAY]

    @always_comb
    def find_limits() -> None:
        sudden_limit.next = (usual << 1) + SUDDEN_RISE
        gradual_limit.next = rate_state.best + GRADUAL_RISE

    @always_comb
    def watch() -> None:
        alarm.next = was_wrong and (recent > sudden_limit or usual > gradual_limit)

    @always_seq(clock.clk.posedge, clock.rst)
    def learn() -> None:
        if clock.advance and learned:
            rate_state.fast.next = rate_state.fast - fast_decay + (ERROR if was_wrong else 0)
            rate_state.slow.next = rate_state.slow - slow_decay + (ERROR if was_wrong else 0)
        if clock.advance and updated:
            if alarm:
                rate_state.age.next = YOUNGEST
            elif not rate_state.age[oldest]:
                rate_state.age.next = rate_state.age + 1
            if alarm or usual < rate_state.best:
                rate_state.best.next = usual
        if load_fast:
            rate_state.fast.next = loaded[fast_bits:]
        if load_slow:
            rate_state.slow.next = loaded[slow_bits:]
        if load_best:
            rate_state.best.next = loaded[RATE_BITS:]
        if load_age:
            rate_state.age.next = loaded[age_bits:]

    @always_comb
    def find_age_shift() -> None:
        if rate_state.age[bit_7]:
            age_shift.next = 7
        elif rate_state.age[bit_6]:
            age_shift.next = 6
        elif rate_state.age[age_bits:bit_5] != 0:
            age_shift.next = 5
        elif rate_state.age[bit_4]:
            age_shift.next = 4
        elif rate_state.age[bit_3]:
            age_shift.next = 3
        elif rate_state.age[bit_2]:
            age_shift.next = 2
        else:
            age_shift.next = 1 if rate_state.age[bit_1] else 0

    @always_comb
    def add_age_shift() -> None:
        shift.next = sample_shift + age_shift

    @always(clock.clk.posedge)
    def set_rate() -> None:
        if clock.advance and updated:
            deciding.shift.next = wrapped(shift if shift < most_shift else most_shift)

    return (
        read_decision,
        add_margin_shift,
        flag_delay(clock, [learning, updating], [learned, updated], 1),
        delay(clock, [gap.wrong, halvings], [was_wrong, sample_shift], 1),
        read_rates,
        find_limits,
        watch,
        learn,
        find_age_shift,
        add_age_shift,
        set_rate,
    )
