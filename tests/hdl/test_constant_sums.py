import pytest

from machines import machine, random_weights
from mark1_golden import Format
from mark1_hdl import to_verilog
from mark1_hdl.fast.frozen.constant_sums import constant_sums


@pytest.mark.parametrize(
    ("inputs", "units", "bits"), [(1, 1, 30), (16, 1, 8), (40, 3, 8), (5, 4, 2)]
)
def test_the_adders_form_the_weights(inputs, units, bits):
    weights = random_weights(inputs, units, Format(bits))
    core = machine(
        inputs, classes=max(units, 2), weight_format=Format(bits), init=weights, frozen=True
    )
    for row, (node, shift, sign) in zip(weights, constant_sums(core).outputs, strict=True):
        assert [sign * node.coefficients.get(i, 0) << shift for i in range(inputs)] == list(
            row[:-1]
        )


def test_equal_weights_share_their_adders():
    # 85 is 1010101 in binary: three adders for the inputs, then 5 = 4 + 1 and 85 = 5 * 16 + 5.
    assert len(constant_sums(machine(4, init=((85, 85, -85, 170, 0),), frozen=True)).adders) == 5


@pytest.mark.parametrize(
    "options",
    [{"frozen": True, "init": ((93, -51, 7),)}, {"input_format": Format(1, signed=False)}],
)
def test_frozen_cores_and_binary_inputs_need_no_multiplier(options):
    assert " * " not in to_verilog(machine(**options))
    assert " * " in to_verilog(machine())
