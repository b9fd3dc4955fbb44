"""What the proofs rest on: a probe names the right wire, and a cut severs its readers alone."""

import jinja2
import pytest

from machines import machine
from mark1_fpga.formal import harness
from mark1_fpga.formal.checker import Checker
from mark1_golden import Format, ToolError
from mark1_hdl import converted

SMALL = {"input_format": Format(2), "weight_format": Format(4)}
THREE_UNITS = machine(classes=3, pipeline=0, **SMALL)

CUTS = """
{% set totals, decisions, lane = core.totals, core.decisions, core.units[0].lanes[0] %}
{{ free(totals[1], core.operands[0], lane.old) }}
always @* begin
    the_comparator_gets_the_cut: assert (
        {{ decisions[1].down }} == (sample_label != 1 && {{ totals[1].cut }} > 0)
    );
    another_instance_does_not: assert (
        {{ decisions[0].down }} == (sample_label != 0 && {{ totals[0] }} > 0)
    );
    nor_does_the_source_of_a_copy: assert ({{ core.accumulator.operands[0] }} == {{ lane.weight }});
{% for unit in core.find("accumulator") %}
    every_unit_gets_the_cut{{ loop.index }}: assert (
        {{ unit.products[0] }} == {{ unit.operands[0] }} * {{ core.operands[0].cut }}
    );
{% endfor %}
    covered: assert ({{ totals[1].cut }} == {{ totals[1] }});
end
"""


def wrapped(core, template, monkeypatch):
    templates = harness._TEMPLATES
    loader = jinja2.ChoiceLoader([jinja2.DictLoader({"own.v.j2": template}), templates.loader])
    monkeypatch.setattr(harness, "_TEMPLATES", templates.overlay(loader=loader))
    return harness.harness(core, converted(core), "own")


def test_a_cut_severs_every_reader_and_nothing_else(tmp_path, monkeypatch):
    checker = Checker(tmp_path)
    checker.load(wrapped(THREE_UNITS, CUTS, monkeypatch))
    assert checker.search(2) is None
    assert checker.cover(2)


def test_a_signal_that_the_verilog_lacks_cannot_be_asserted_on(monkeypatch):
    with pytest.raises(ToolError, match="the proofs need a signal"):
        wrapped(THREE_UNITS, "{{ core.flow.learning }}", monkeypatch)


def test_a_probe_is_named_where_it_is_driven():
    (core,) = converted(machine(3, lanes=2, **SMALL)).scope.find("datapath")
    flow = core["flow"]
    assert core["totals"][0].name == "u_output_unit.u_accumulator.total"
    assert core["io"].sample.data.name == "sample_data"
    assert flow.write.row.earlier().name == "u_replay_pipeline.u_sequencer.read_row"


def test_a_constant_has_its_value_and_no_wire():
    (core,) = converted(machine(**SMALL)).scope.find("datapath")
    first = core["flow"].write.first
    assert (first.constant, first.exists, first.earlier().constant) == (1, False, 1)
