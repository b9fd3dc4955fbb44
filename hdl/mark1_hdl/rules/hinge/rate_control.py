"""The registers from which the hinge rule sets its own rate."""

from myhdl import always, always_comb, always_seq

from mark1_golden.rules import rate_control as model
from mark1_golden.rules.rate_control import (
    AGE,
    BEST,
    FAR_SHIFT,
    FAST,
    FAST_DECAY,
    FAST_ERROR,
    GRADUAL_RISE,
    NEAR_SHIFT,
    RATE_BITS,
    SHIFT_AGES,
    SLOW,
    SLOW_DECAY,
    SLOW_ERROR,
    STATE_BITS,
    SUDDEN_RISE,
    YOUNGEST,
)
from mark1_hdl.fast.pipelines.flow import RuleRegisters
from mark1_hdl.parts.delay import delay, flag_delay
from mark1_hdl.parts.module import module
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Bit, Bundle, Clock, Logic, Word, bit, like, signed, word
from mark1_hdl.rules.hinge.gap import Gap
from mark1_hdl.rules.hinge.settings import HingeDeciding

AGE_BITS = tuple(age.bit_length() - 1 for age in SHIFT_AGES)
"""The rate is halved as the age reaches each of these bits but the first."""


class RateState(Bundle):
    """All that the rule learns beside the weights."""

    def __init__(self, at_reset: model.RateState) -> None:
        fast, slow, best, age, label, repeats, credit = at_reset
        bits = STATE_BITS
        self.fast = word(bits.fast, "the error rate over about 16 samples", reset=fast)
        self.slow = word(bits.slow, "the error rate over about 512 samples", reset=slow)
        self.best = word(bits.best, "the slow error rate to get back to, in 256ths", reset=best)
        self.age = word(bits.age, "64, plus the updates since the last alarm", reset=age)
        self.last_label = word(bits.last_label, "the last label that was given", reset=label)
        self.repeats = word(bits.repeats, "the updates since the label changed", reset=repeats)
        self.credit = word(bits.credit, "256ths of an update, saved up", reset=credit)


@module
def error_rates(
    clock: Clock, registers: RuleRegisters, counted: Bit, error: Bit, fast: Word, slow: Word
) -> Logic:
    """Two moving averages of the errors. Each sample takes a fixed part off, and an error adds.

    counted: 1: a sample counts in this clock
    error: its answer was wrong
    """
    fast_bits, slow_bits = len(fast), len(slow)
    fast_decay = word(fast_bits - FAST_DECAY, "what the fast error rate forgets in a sample")
    slow_decay = word(slow_bits - SLOW_DECAY, "what the slow error rate forgets in a sample")
    load_fast, load_slow, loaded = registers.loads[FAST], registers.loads[SLOW], registers.word

    @always_comb
    def find_decays() -> None:
        fast_decay.next = fast[fast_bits:FAST_DECAY]
        slow_decay.next = slow[slow_bits:SLOW_DECAY]

    @always_seq(clock.clk.posedge, clock.rst)
    def average() -> None:
        if clock.advance and counted:
            fast.next = fast - fast_decay + (FAST_ERROR if error else 0)
            slow.next = slow - slow_decay + (SLOW_ERROR if error else 0)
        if load_fast:
            fast.next = loaded[fast_bits:]
        if load_slow:
            slow.next = loaded[slow_bits:]

    return find_decays, average


@module
def drift_alarm(
    clock: Clock,
    registers: RuleRegisters,
    updated: Bit,
    error: Bit,
    new_class: Bit,
    rate_state: RateState,
) -> Logic:
    """Counts the updates, and starts the count again when errors have become more frequent.

    After a sudden rise, the present error rate becomes the one to hold. After a gradual rise, the
    target gives way by only 1/256, so the alarm repeats for as long as the errors stay high.

    updated: 1: a sample updates the weights in this clock
    error: its answer was wrong, and it is not part of a long run
    new_class: its label is a spare class that has not been taught yet
    """
    fast, slow, best, age = rate_state.fast, rate_state.slow, rate_state.best, rate_state.age
    recent = word(RATE_BITS, "the fast error rate, in 256ths")
    usual = word(RATE_BITS, "the slow error rate, in 256ths")
    sudden_limit = word(RATE_BITS + 2, "`recent` above this raises the alarm")
    gradual_limit = word(RATE_BITS + 1, "a quarter more than the error rate to get back to")
    beyond_rise = signed(RATE_BITS + 1, "`usual` less the allowed rise; an alarm above that limit")
    sudden, gradual = bit("errors have jumped"), bit("errors have crept up")
    fast_bits, slow_bits, age_bits = len(fast), len(slow), len(age)
    fast_top, slow_top = fast_bits - RATE_BITS, slow_bits - RATE_BITS
    below_top_rate, oldest = AGE_BITS[1], AGE_BITS[-1]
    load_best, load_age, loaded = registers.loads[BEST], registers.loads[AGE], registers.word

    @always_comb
    def read_rates() -> None:
        recent.next = fast[fast_bits:fast_top]
        usual.next = slow[slow_bits:slow_top]

    @always_comb
    def find_limits() -> None:
        sudden_limit.next = (usual << 1) + SUDDEN_RISE
        gradual_limit.next = best + best[RATE_BITS:2]
        beyond_rise.next = usual - GRADUAL_RISE

    @always_comb
    def watch() -> None:
        sudden.next = error and (recent > sudden_limit or new_class)
        gradual.next = error and beyond_rise > gradual_limit and age[age_bits:below_top_rate] != 0

    @always_seq(clock.clk.posedge, clock.rst)
    def count() -> None:
        if clock.advance and updated:
            if sudden or gradual:
                age.next = YOUNGEST
            elif not age[oldest]:
                age.next = age + 1
            if sudden or usual < best:
                best.next = usual
            elif gradual:
                best.next = best + 1
        if load_best:
            best.next = loaded[RATE_BITS:]
        if load_age:
            age.next = loaded[age_bits:]

    return read_rates, find_limits, watch, count


@module
def rate_control(
    clock: Clock, most_shift: int, deciding: HingeDeciding, gap: Gap, rate_state: RateState
) -> Logic:
    """The rate control. The rate falls as updates add up, and an alarm puts it back to the top when
    errors become more frequent than they were. A right answer moves the weights less, and so does
    a sample in a long run of one label, whose errors are not counted either.

    The rate is a power of two, given as a right shift. The control works one clock after
    each decision, and can take a decision in every clock.
    """
    counting = bit("a sample has its decision, and counts toward the error rates")
    updating = bit("a sample has its decision, and updates the weights")
    erring = bit("that sample's answer is wrong, and it is not part of a long run")
    counted, updated = bit("`counting`, one clock later"), bit("`updating`, one clock later")
    error, new_class = bit("`erring`, one clock later"), like(deciding.untaught)
    margin_shift, age_shift, age = deciding.margin_shift, deciding.age_shift, rate_state.age
    halvings = word(len(deciding.input_shift) + 2, "the sample's own part of the shift")
    sample_shift = like(halvings, "`halvings`, one clock later")
    shift = word(len(sample_shift) + 1, "both parts, before they are limited")
    age_bits, (bit_1, bit_2, bit_3, bit_4, bit_5, bit_6, bit_7) = len(age), AGE_BITS[1:]

    @always_comb
    def read_decision() -> None:
        counting.next = deciding.taken and deciding.learn and not deciding.in_run
        updating.next = deciding.taken and deciding.wrong
        erring.next = gap.wrong and not deciding.in_run
        if deciding.in_run or not gap.near:
            margin_shift.next = FAR_SHIFT
        else:
            margin_shift.next = 0 if gap.wrong else NEAR_SHIFT

    @always_comb
    def add_margin_shift() -> None:
        halvings.next = deciding.input_shift + margin_shift

    @always_comb
    def find_age_shift() -> None:
        if age[bit_7]:
            age_shift.next = 7
        elif age[bit_6]:
            age_shift.next = 6
        elif age[age_bits:bit_5] != 0:
            age_shift.next = 5
        elif age[bit_4]:
            age_shift.next = 4
        elif age[bit_3]:
            age_shift.next = 3
        elif age[bit_2]:
            age_shift.next = 2
        else:
            age_shift.next = 1 if age[bit_1] else 0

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
        flag_delay(clock, [counting, updating], [counted, updated], 1),
        delay(clock, [erring, deciding.untaught, halvings], [error, new_class, sample_shift], 1),
        error_rates(clock, deciding.registers, counted, error, rate_state.fast, rate_state.slow),
        drift_alarm(clock, deciding.registers, updated, error, new_class, rate_state),
        find_age_shift,
        add_age_shift,
        set_rate,
    )
