"""Each common slip is named when it is planted, and no other is."""

from functools import partial

import pytest

import mark1

STALE = (
    "wire signed [23:0] sum = bias + w0 * x0 + w1 * x1;",
    """reg signed [15:0] v0, v1, old_bias;
    always @(posedge clk) {v0, v1, old_bias} <= rst ? 0 : {w0, w1, bias};
    wire signed [23:0] sum = old_bias + v0 * x0 + v1 * x1;""",
)
STALE_PRODUCTS = STALE[0], STALE[1].replace("= old_bias +", "= bias +")
FORWARDED = (
    *("        if (wrong) begin", "        w0 <= n0; w1 <= n1;\n        if (wrong) begin"),
    *("w0 + x0 : w0 - x0", "n0 + x0 : n0 - x0", "w1 + x1 : w1 - x1", "n1 + x1 : n1 - x1"),
    *("wire fires", "wire signed [9:0] n0 = w0, n1 = w1;\n    wire fires"),
)
SATURATING = "wanted > HIGHEST ? HIGHEST : wanted < LOWEST ? LOWEST : wanted"
SIGNED_INPUTS = "{1'b0, sample_data[0 +: X]}, x1 = {1'b0, sample_data[X +: X]}"
MISREAD = "$signed(sample_data[0 +: X]), x1 = $signed(sample_data[X +: X])"
LATE_CLASS = (
    *("result_class <= fires;", "{result_class, fired} <= rst ? 0 : {fired, fires};"),
    *("wire fires", "reg fired;\n    wire fires"),
)
LATE_VALID = (
    *("result_valid <= sample_valid && !rst;", "{result_valid, v} <= rst ? 0 : {v, sample_valid};"),
    *("wire fires", "reg v;\n    wire fires"),
)
in_signoff = partial(pytest.param, marks=pytest.mark.signoff)
SLIPS = [
    ("one_clock.v", ("sum > 0", "sum >= 0"), {}, "test sum > 0 (if >= is meant, give --fire ge)"),
    in_signoff("serial.v", (), {"fire": "ge"}, "it tests sum > 0, and should test sum >= 0"),
    in_signoff("one_clock.v", ("bias <= moved(bias, 1);", ""), {}, "the bias is never updated"),
    in_signoff("serial.v", ("w[i] <= ", "if (i != 2) w[i] <= "), {}, "the bias is never updated"),
    ("one_clock.v", ("wire signed [S-1:0] sum", "wire [S-1:0] sum"), {}, "is unsigned"),
    in_signoff("pipelined.v", ("reg signed [7:0] x0", "reg [7:0] x0"), {}, "is unsigned"),
    in_signoff("serial.v", ("reg signed [15:0] w", "reg [15:0] w"), {}, "is unsigned"),
    in_signoff("combinational.v", ("wire signed [7:0] x0", "wire [7:0] x0"), {}, "is unsigned"),
    ("one_clock.v", ("S = 24", "S = 16"), {}, "the sum wraps at 16 bits, and needs 24"),
    in_signoff("serial.v", ("24'd0", "12'd0", "[23:0]", "[11:0]"), {}, "the sum wraps at 12 bits"),
    in_signoff("pipelined.v", ("[15:0] w0", "[7:0] w0"), {}, "a weight wraps at 8 bits"),
    in_signoff("serial.v", ("[15:0] w", "[11:0] w"), {}, "a weight wraps at 12 bits"),
    (
        "one_clock.v",
        ("W = 16", "W = 10", SATURATING, "wanted"),
        {"weight_bits": 10},
        "a weight wraps at 10 bits, and should saturate at -512 and 511",
    ),
    in_signoff("one_clock.v", (SATURATING, "wanted"), {}, "a weight wraps at 16 bits"),
    in_signoff("pipelined.v", ("[15:0] w0", "[13:0] w0"), {}, "a weight wraps at 14 bits"),
    in_signoff("pipelined.v", FORWARDED, {}, "a weight wraps at 10 bits"),
    in_signoff("one_clock.v", ("S = 24", "S = 22"), {}, "the sum wraps at 22 bits"),
    in_signoff("pipelined.v", STALE_PRODUCTS, {}, "the weights are one sample stale"),
    ("combinational.v", (), {"weight_bits": 8}, "a weight grows past its 8 bits"),
    ("pipelined.v", STALE, {}, "the weights are one sample stale"),
    ("one_clock.v", ("sample_label ?", "!sample_label ?"), {}, "adds where it should subtract"),
    in_signoff(
        "serial.v", ("label ? w[i] +", "!label ? w[i] +"), {}, "adds where it should subtract"
    ),
    ("one_clock.v", LATE_CLASS, {}, "too early: result_class is the answer of one sample before"),
    ("one_clock.v", LATE_VALID, {}, "too late: result_class is the answer of one sample later"),
    ("one_clock.v", (SIGNED_INPUTS, MISREAD), {}, "the inputs are read as signed"),
    (
        "pipelined.v",
        (
            "data[6:0]",
            "data[13:7]",
            "x1 <= sample_data[13:7]",
            "x1 <= sample_data[6:0]",
            "count} <= 0",
            "count} <= 1 << 64",
        ),
        {"init": [1, 0, 0]},
        "the inputs are in reverse order",
    ),
]


@pytest.mark.parametrize(("name", "edits", "options", "words"), SLIPS)
def test_a_slip_is_named(module, name, edits, options, words):
    result = mark1.verify("watermelon", rtl=module(name, *edits), **options)
    (slip,) = result.slips
    assert words in slip
    assert f"exactly the behaviour seen:\n  {slip}" in result.failure


@pytest.mark.parametrize("weight", ["w1", "w0", "bias"])
@pytest.mark.signoff
def test_each_weight_is_taken_to_a_limit(module, weight):
    rtl = module("pipelined.v", f"{weight} <= clipped(", f"{weight} <= (")
    assert "taking the weights to their limits" in mark1.verify("watermelon", rtl=rtl).failure


def test_a_narrower_weight_is_taken_to_its_limit_too(module):
    """At 14 bits the samples near the boundary still fall short of it."""
    limits = "32767", "8191", "32768", "8192"
    rtl = module("pipelined.v", *limits, "w1 <= clipped(", "w1 <= (")
    failure = mark1.verify("watermelon", rtl=rtl, weight_bits=14).failure
    assert "taking the weights to their limits" in failure


@pytest.mark.parametrize(
    ("cleared", "kept"),
    [
        ("", "the weights and the bias"),
        ("{w0, w1} <= 0", "the bias"),
        in_signoff("bias <= 0", "the weights"),
    ],
)
def test_a_reset_that_leaves_weights_is_named(module, cleared, kept):
    at_power_up = "w0, w1, bias;", "w0 = 0, w1 = 0, bias = 0;"
    rtl = module("one_clock.v", *at_power_up, "{w0, w1, bias} <= 0", cleared)
    (slip,) = mark1.verify("watermelon", rtl=rtl).slips
    assert slip.startswith(f"rst does not reset {kept}:")


def test_on_one_bit_inputs_too(module):
    rtl = module("one_clock.v", "X = 7", "X = 1", "bias <= moved(bias, 1);", "")
    assert mark1.verify("and", rtl=rtl).to_json()["slips"] == ["the bias is never updated"]


def test_the_weight_port_reaches_the_limits_too(streams):
    rtl = streams("wanted > 32767 ? 32767 : wanted < -32768 ? -32768 : wanted", "wanted")
    (slip,) = mark1.verify("watermelon", rtl=rtl).slips
    assert "a weight wraps at 16 bits" in slip


@pytest.mark.parametrize(
    "edits",
    [
        ("sum > 0", "sum > -2"),  # like >=, until a sum is -1
        in_signoff(("sum > 0", "sum >= 0", "bias <= moved(bias, 1);", "")),
        in_signoff(("moved(bias, 1)", "moved(bias, 2)")),
        in_signoff(("w1 <= moved(w1, x1);", "")),
    ],
)
def test_no_slip_is_named_for_another_fault(module, edits):
    result = mark1.verify("watermelon", rtl=module("one_clock.v", *edits))
    assert (result.match, result.to_json()["slips"]) == (False, [])


def test_a_module_that_only_infers_is_told_how_to_give_its_weights(module):
    rtl = module("one_clock.v", "input sample_label,", "", "sample_label", "fires")
    lines = mark1.verify("watermelon", rtl=rtl, frozen=True).failure.splitlines()
    assert lines[2:6] == [
        "  weights          15, -148; bias -8",
        "  expected         class 1; sum 827",
        "  the module gave  class 0",
        "The weights shown are the model's. If yours differ, give them with --init, bias last.",
    ]


def test_the_first_sample_that_differs_is_shown_in_full(streams):
    lines = mark1.verify("watermelon", rtl=streams("(bias), 1,", "(bias), 0,")).failure.splitlines()
    assert lines[0].startswith("training, sample 4 (number 4 of epoch 1)")
    assert lines[1:7] == [
        "  inputs           10, 5",
        "  label            0",
        "  weights before   105, 5; bias 1",
        "  expected         class 1; sum 1076; an update",
        "  the module gave  class 1; sum 1075",
        "  weights after    95, 0; bias 0",
    ]
