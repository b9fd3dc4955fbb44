"""A module with other ports gets a wrapper, which passes once its blanks are filled in."""

import re
from pathlib import Path

import pytest

import mark1
from mark1_sim import PortError

NARROW = {"weight_bits": 11}


def refusal(rtl, data="watermelon", **options):
    with pytest.raises(PortError) as error:
        mark1.verify(data, rtl=rtl, **options)
    return str(error.value)


def wrapped(rtl, blanks, **options):
    name, wrapper = re.search(
        r"(?s)Save this wrapper as (\w+\.v).*?\n\n(.*?endmodule)", refusal(rtl, **options)
    ).groups()
    assert wrapper.count("???") == len(blanks)
    for blank in blanks:
        wrapper = wrapper.replace("???", blank, 1)
    saved = rtl.with_name(name)
    saved.write_text(wrapper)
    result = mark1.verify("watermelon", rtl=[rtl, saved], **options)
    assert result.match, result.failure
    return result


def test_start_and_done_need_nothing_filled_in(narrow):
    assert "answering without learning" in wrapped(narrow("start_done.v"), [], **NARROW).compared


def test_a_module_that_learns_in_every_clock(narrow):
    assert wrapped(narrow("every_clock.v"), ["1"], **NARROW).updates == 26


def test_vhdl(narrow):
    assert wrapped(narrow("learner.vhd"), [], **NARROW).updates == 26


@pytest.mark.signoff
def test_a_stream_under_other_names(narrow):
    names = "sample_valid", "in_valid", "result_valid", "out_valid", "sample_ready", "in_ready"
    assert wrapped(narrow("serial.v", *names), [], **NARROW).cycles == 288


def test_a_module_that_only_infers(module):
    rtl = module("dot_product.sv")
    assert "add --frozen" in refusal(rtl)
    assert "raw weights: 15, -148; bias -8" in refusal(rtl, frozen=True)
    wrapped(rtl, ["2", "16'sd15", "-16'sd148", "-16'sd8", "own_o_sum > 0"], frozen=True)


def test_a_clock_is_known_by_its_edge_too(module):
    assert ".reloj(gated_clk)" in refusal(module("every_clock.v", "clock", "reloj"))


def test_one_that_lacks_only_the_label_is_told_of_frozen(module):
    assert "add --frozen" in refusal(module("one_clock.v", "input sample_label,", ""))


@pytest.mark.parametrize(
    ("ports", "data", "options", "line"),
    [
        ("input aresetn, a, b", "and", {}, ".aresetn(!rst)"),
        ("input nRst, a, b", "and", {}, ".nRst(!rst)"),
        ("input i_reset, a, b", "and", {}, ".i_reset(rst)"),
        ("input x2, x1, t", "and", {}, ".x2(sample_data[1])"),
        ("input a, b, t", "and", {}, ".b(sample_data[1])"),
        ("input a, b, c", "and", {}, ".c(???)"),
        ("input x2, x1, t", "and", {}, ".t(sample_label)"),
        ("input [7:0] x0, x1, label", "and", {}, ".label(???)"),
        ("input \\x.0 , \\x.1 ", "and", {}, ".\\x.1 (sample_data[1])"),
        ("input signed [6:0] a, b", "watermelon", {}, "from 0 to 127, and does not fit"),
        (
            "input [9:0] a, b",
            ([[-3, 1], [2, -2]], [0, 1]),
            {"input_bits": 8, "scale": "none", "rule": "classic"},
            "{{2{sample_data[15]}}, sample_data[15:8]}",
        ),
        ("input [9:0] a, b", "watermelon", {"lanes": 1}, "give --lanes 2"),
    ],
)
def test_what_is_plain_is_connected_and_the_rest_is_marked(tmp_path, ports, data, options, line):
    (tmp_path / "m.v").write_text(f"module m ({ports}, output y); endmodule")
    assert line in refusal(tmp_path / "m.v", data, **options)


@pytest.mark.parametrize("bench", ["", "module bench; neuron n (); half h (); endmodule"])
def test_the_module_that_no_other_instantiates_is_the_top(tmp_path, bench):
    Path(tmp_path, "two.v").write_text(
        "module half (input clk, a, b, output y); assign y = a & b; endmodule\n"
        "module neuron (input CLK, A, B, output Y); half h (CLK, A, B, Y); endmodule\n" + bench
    )
    assert "ports of module neuron" in refusal(tmp_path / "two.v", "and")
