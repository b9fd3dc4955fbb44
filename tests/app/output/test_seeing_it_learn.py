import re
from pathlib import Path

import numpy as np
import pytest

import mark1
from mark1.data import from_arrays
from mark1.design.prepare import prepare
from mark1.output.report.animation import animation
from mark1.output.report.boundary import distances
from mark1.output.report.waveform import waveform
from mark1_sim.viewer_layout import _published

SLIP = Path(__file__).parents[3] / "examples" / "slip.v"


@pytest.mark.parametrize("options", [{}, {"lanes": 1}, {"minimal": True}])
def test_the_waveform_shows_inputs_sums_and_weights(options):
    traces = waveform(prepare("watermelon", **options))
    seen = {trace.name: [text for _, text in trace.labels] for trace in traces}
    assert "105" in seen.get("input 0", seen.get("lane 0"))
    assert "1076" in seen.get("sum 0", seen.get("sum"))
    firsts = [seen[name][:2] for name in ("weight 0", "weight 1", "bias")]
    assert firsts == [["0", "105"], ["0", "5"], ["0", "1"]]


def test_there_is_a_frame_for_each_update_and_the_last_is_the_result():
    result = mark1.train("watermelon")
    frames = animation(result).frames
    assert len(frames) == result.updates + 1
    assert [mark.kind for mark in frames[0].chart.marks] == ["area"]  # all is class 0
    assert "15*weight - 148*price - 8" in frames[-1].caption
    assert len(animation(mark1.train("xor")).frames) < 50


def test_more_features_draw_the_wrong_samples_left_of_the_line():
    result = mark1.train("iris", epochs=2)
    line, *classes = (re.findall(r"([\d.]+),", mark.path) for mark in distances(result).marks)
    wrong = (np.array([x for dots in classes for x in dots], float) < float(line[0])).sum()
    assert wrong == 150 - np.trace(result.confusion) > 0


def test_in_a_notebook_names_stay_text_and_cells_share_no_ids():
    data = from_arrays([[0, 0], [1, 1]], ["<script>", '"><b>'], columns=["</svg><img>", "y"])
    result = mark1.train(data, steps=True)
    first, second = result._repr_html_(), result._repr_html_()
    assert not re.search(r'<script>|<img>|"><b>|<body', first)
    assert set(re.findall(r' id="(.*?)"', first)).isdisjoint(re.findall(r' id="(.*?)"', second))


@pytest.mark.parametrize(
    ("options", "weight"),
    [
        ({"minimal": True}, "{weight_1} "),
        ({"rtl": SLIP}, "own.w1[15:0]"),
        ({"sim": "myhdl"}, "{weight_1} "),
    ],
)
def test_waves_come_with_a_layout(tmp_path, options, weight, only_training):
    mark1.verify("watermelon", epochs=1, waves=tmp_path / "run.vcd", **options)
    layout = (tmp_path / "run.gtkw").read_text()
    assert weight in layout
    assert "bias" in layout
    assert "sample_data[13:0]" in layout


def test_a_layout_that_the_user_saved_is_kept(tmp_path, only_training):
    (tmp_path / "run.gtkw").write_text("[*] GTKWave Analyzer\n")
    mark1.verify("watermelon", waves=tmp_path / "run.vcd")
    assert (tmp_path / "run.gtkw").read_text() == "[*] GTKWave Analyzer\n"


@pytest.mark.parametrize(
    ("options", "aliases"),
    [
        *(
            ({"rule": rule}, "input_1 sum_0 weight_1 bias")
            for rule in ("hinge", "voted", "maxover")
        ),
        ({"delay": 2, "bus": "axi"}, "input_1 sum_0 weight_1 bias"),
        ({"minimal": True}, "sum weight_1 bias"),
        ({"frozen": True}, "input_1 sum_0"),
        ({"tables": 2}, "address_0 sum_0"),
        ({"tables": 2, "frozen": True}, "address_0 sum_0"),
        ({"serial": True}, "state index input weight sum write new"),
    ],
)
def test_every_kind_of_core_names_the_signals_to_show(options, aliases):
    groups = _published(prepare("and", epochs=5, **options).machine).values()
    assert {signal.alias for group in groups for signal in group} >= set(aliases.split())
