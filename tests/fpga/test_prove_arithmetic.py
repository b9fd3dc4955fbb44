"""The layers' arithmetic is proved, and a fault in any layer is found."""

import pytest

from machines import machine
from mark1_golden import Association, Conditioning, Format
from proving import Fault, assert_proved
from signoff_cases import cases, first_is_quick
from table_machines import table_machine

SCALING = Conditioning(format=Format(5), gains=(3, 10, 6), offsets=(7, -20, 1), frac=3)
UNITS = Association(sensors=3, format=Format(2), units=3, excitatory=2, inhibitory=1, span=(-2, 1))
ALPHA = machine(
    3,
    lanes=2,
    input_format=UNITS.output_format,
    weight_format=Format(2),
    association=UNITS,
    conditioning=SCALING,
)
RESCALED = machine(
    3,
    lanes=2,
    bus="uart",
    input_format=Format(3),
    weight_format=Format(4),
    conditioning=SCALING,
)
WIDE_GAINS = Conditioning(format=Format(5), gains=(3, 40000, 6), offsets=(7, -20, 1), frac=14)
ONE_DSP = machine(3, serial=True, conditioning=WIDE_GAINS)
TABLES = table_machine(3, 2, sensors=3, form=Format(3), lanes=2)


@pytest.mark.parametrize(
    "core", first_is_quick([ALPHA, RESCALED, ONE_DSP], ["alpha", "rescaled", "one DSP"])
)
def test_the_arithmetic_is_proved(core):
    assert_proved(core, "arithmetic")


FAULTS = {
    "a clip that is not reported": Fault(
        RESCALED, "arithmetic", r"(clips = )too_high \|\| ", r"\1", "reports",
    ),
    "a gain that goes to the wrong input": Fault(
        RESCALED, "arithmetic", r"(named_0 = .*)==", r"\1>=", "is_rewritten_when_named",
    ),
    "a unit that needs more than its threshold": Fault(
        ALPHA, "arithmetic", r"(reached = )(.*);", r"\1sum_less_threshold > 0;", "fires",
    ),
    "a comparison that takes equals": Fault(
        TABLES, "arithmetic", r"(above_0 = .*) > ", r"\1 >= ", "comparisons",
    ),
}  # fmt: skip


@pytest.mark.parametrize("fault", cases(FAULTS, quick=["a comparison that takes equals"]))
def test_a_planted_fault_is_found(fault):
    fault.assert_found()
