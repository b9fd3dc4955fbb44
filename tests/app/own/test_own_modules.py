"""`verify --rtl` on small perceptrons that mark1 did not write."""

import codecs
import re
from functools import partial

import pytest

import mark1
from mark1 import InputError
from mark1_hdl import top_ports
from mark1_hdl.ports import MINIMAL_PORTS
from mark1_sim.own.ports import declaration
from signoff_cases import first_is_quick

in_signoff = partial(pytest.param, marks=pytest.mark.signoff)
BENCH = "module bench; reg clk; one_clock #(.X(3)) dut (.clk(clk)); endmodule\n"


def verified(rtl, data="watermelon", **options):
    result = mark1.verify(data, rtl=rtl, **options)
    assert result.match, result.failure
    return result


def failure(rtl, **options):
    return mark1.verify("watermelon", rtl=rtl, **options).failure


def are_all_for_want_of_a_port(not_checked):
    return all(re.search(r"\(no [\w ,]+\)$", entry) for entry in not_checked)


def test_the_least_ports_pass_and_the_verdict_says_how_little_was_seen(module):
    result = verified(module("one_clock.v", "W = 16", "W = 11"), weight_bits=11)
    text = " ".join(str(result).split())
    assert "42 samples in 42 clocks" in text
    assert "compared: the answers not checked: the sums (no result_sums);" in text
    assert are_all_for_want_of_a_port(result.not_checked)
    assert (result.saturations, result.to_json()["printed"]) == (0, [])
    one_bit = verified(module("one_clock.v", "X = 7", "X = 1"), "and")
    assert set(one_bit.not_checked) - set(result.not_checked) == {"a weight's saturation"}


@pytest.mark.parametrize(
    ("name", "edits", "cycles"),
    [
        ("combinational.v", (), 41),
        ("serial.v", (), 41 * 5 + 26 * 3 + 5),
        in_signoff("pipelined.v", (), 45),
        ("pipelined.v", ("DEPTH = 3", "DEPTH = 1500"), 1542),
    ],
)
def test_any_style_and_latency_passes(narrow, name, edits, cycles):
    result = verified(narrow(name, *edits), weight_bits=11)
    assert (result.weights, result.updates, result.cycles) == ([[15, -148]], 26, cycles)


@pytest.mark.parametrize("sim", first_is_quick(["icarus", "verilator"]))
def test_several_files_of_systemverilog(streams, sim):
    result = verified(streams(), sim=sim)
    assert result.to_json()["compared"] == [
        *("the answers", "the sums", "holding a result back"),
        *("the weights read back", "loading weights"),
    ]
    assert are_all_for_want_of_a_port(result.not_checked)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("update_count + 1", "update_count + 2", "update_count: expected 26, got 52"),
        in_signoff("{updates, wrong}", "{updates, fires}", "updated: expected 1, got 0"),
        ("valid && learn &&", "valid &&", "classifying|random samples"),
        in_signoff(
            "w0, w1, bias, update_count} <= 0", "w0, w1, bias} <= 0", "update_count: .* X or Z"
        ),
    ],
)
def test_each_further_port_is_checked(module, old, new, message):
    assert re.search(message, failure(module("pipelined.v", old, new)))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        in_signoff(
            "fires, sum, learned", "fires, sum + 1'b1, learned", "sum of unit 0: expected 0, got 1"
        ),
        ("if (result_ready) result_valid", "result_valid", "changed or went away"),
        ("? 0 : weights[", "? 0 : ~weights[", "reading the weights.*expected -8, got 7"),
        in_signoff("<= weight_wdata", "<= weight_wdata & ~16'd1", "weight"),
    ],
)
def test_the_sums_handshakes_and_weight_port_are_checked(module, streams, old, new, message):
    files = streams()
    module("streams.sv", old, new)
    assert re.search(message, failure(files))


@pytest.mark.parametrize(
    "core",
    [
        in_signoff({"rule": "classic", "lanes": 3}),
        in_signoff({"rule": "averaged"}),
        {"frozen": True},
        in_signoff({"rule": "hinge", "delay": 3}),
        in_signoff({"rule": "classic", "a_units": 8}),
    ],
)
def test_other_kinds_of_core_pass_through_their_least_ports(tmp_path, core):
    options = core | {"epochs": 2}
    generated = mark1.generate("iris", out=tmp_path, **options)
    ports = top_ports(generated.design.machine)
    kept = [port for port in ports if port.name in (*MINIMAL_PORTS, "sample_ready")]
    held = {"sample_learn": "1'b1", "result_ready": "1'b1", "weight_valid": "1'b0"}
    wires = {port.name: held[port.name] for port in ports if port.name in held}
    wires |= {port.name: port.name for port in kept}
    (tmp_path / "least.v").write_text(
        f"module least ({', '.join(map(declaration, kept))});"
        f"mark1 core ({', '.join(f'.{port}({wire})' for port, wire in wires.items())}); endmodule"
    )
    result = verified([tmp_path / "least.v", generated.verilog], "iris", **options)
    assert result.compared == ["the answers"]
    assert result.train_accuracy == mark1.train("iris", **options).train_accuracy


def test_a_port_of_its_own_is_named_and_an_input_is_held_low(module, only_training):
    rtl = module("combinational.v", "input clk,", "input hold, clk,", "if (rst)", "if (rst | hold)")
    assert "(hold, debug_bias)" in "".join(verified(rtl).not_checked)


def test_the_top_module_is_found_or_chosen(cli, module, tmp_path, only_training):
    (tmp_path / "bench.v").write_text(BENCH)
    verified([tmp_path / "bench.v", module("one_clock.v")])
    module("serial.v", "sum > 0", "sum >= 0")
    both = "verify watermelon --rtl one_clock.v --rtl serial.v"
    assert "Choose it from one_clock, serial with --top" in cli(both, 2).stderr
    cli(f"{both} --top one_clock")
    cli(f"{both} --top serial", 1)
    assert "no module named main, only one_clock, serial" in cli(f"{both} --top main", 2).stderr
    assert "needs --rtl" in cli("verify and --top serial", 2).stderr


def test_files_as_people_save_them(module, tmp_path, only_training):
    """`bit` is a name in Verilog, and a type in SystemVerilog."""
    text = module("one_clock.v", "fires", "bit").read_bytes().replace(b"\n", b"\r\n")
    (tmp_path / "lab 1").mkdir()
    saved = tmp_path / "lab 1" / "my perceptron.v"
    saved.write_bytes(codecs.BOM_UTF8 + b"// caf\xe9\r\n" + text)
    verified(saved)


@pytest.mark.parametrize(
    "edits",
    [
        ("<= 0", "<= '0"),
        in_signoff(("always @", "always_ff @", "output reg", "output logic")),
    ],
)
def test_systemverilog_in_a_v_file_stays_with_icarus(module, edits, only_training):
    assert verified(module("one_clock.v", *edits)).simulator == "icarus"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rst", "reset", "rst is missing\n  the core has nothing named reset"),
        ("X = 7", "X = 8", "width of 16, and should have 14. .* give --input-bits 8"),
        ("[2*X-1:0] sample_data", "[6:0] sample_data", "width of 7, .* give --lanes 1"),
        ("input sample_label", "output sample_label", "sample_label should be an input"),
        ("input clk", "input weight_valid, clk", "weight_ready is missing, and weight_valid needs"),
    ],
)
def test_a_wrong_port_is_named_beside_the_expected_list(module, old, new, message):
    with pytest.raises(InputError, match=message) as error:
        verified(module("one_clock.v", old, new))
    assert "input  [13:0] sample_data" in str(error.value)
    assert "output result_class" in str(error.value)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("sum > 0;", "sum > 0", r"one_clock.v:12:\d+: error: expected ';'"),
        ("sum > 0;", "total > 0;", r"one_clock.v:12: .*total"),
        ("endmodule", "absent part (); endmodule", r"one_clock.v:\d+: .*No file defines absent\."),
        ("input sample_label,", "input sample_label", r"one_clock.v:5:"),
    ],
)
def test_verilog_that_does_not_compile_is_named_by_file_and_line(module, old, new, message):
    with pytest.raises(InputError, match=f"(?s)does not compile:.*{message}"):
        verified(module("one_clock.v", old, new))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("sample_valid && !rst", "0", "(?s)hung.*gave no result since its reset"),
        in_signoff("result_valid <= sample_valid && !rst;", "", "result_valid has X or Z bits"),
        ("{w0, w1, bias} <= 0", "{w0, w1} <= 0", "(?s)result_class has X or Z bits.*rst leaves"),
        ("sample_valid && !rst", "!rst", "more results than it had samples"),
    ],
)
def test_a_module_that_does_not_answer_properly(module, old, new, message):
    assert re.search(message, failure(module("one_clock.v", old, new)))


def test_a_slow_module_without_ready_is_told_so(module):
    rtl = module("serial.v", "output sample_ready,", "", "assign sample_ready", "wire idle")
    assert "it needs sample_ready" in failure(rtl)


def test_the_report_draws_the_users_module(module, tmp_path, only_training):
    def signals(rtl):
        mark1.verify("watermelon", rtl=rtl, report=tmp_path / "report.html")
        page = (tmp_path / "report.html").read_text()
        assert "Your module, clock by clock" in page
        traces = re.findall(r'(?s)class="right signal"[^>]*>(.*?)<(.*?)</g>', page)
        return {name: re.findall(r">(\w+)</text>", labels) for name, labels in traces}

    drawn = signals(module("one_clock.v", "sum > 0", "sum >= 0"))
    assert list(drawn) == [
        *("clock", "sample_valid", "input 0", "input 1"),
        *("sample_label", "result_valid", "result_class"),
    ]
    assert drawn["input 0"][1:4] == ["10", "100", "105"]
    assert "X" in signals(module("one_clock.v", "{w0, w1, bias} <= 0", "w0 <= 0"))["result_class"]
    assert "sample_ready" in signals(module("serial.v"))
