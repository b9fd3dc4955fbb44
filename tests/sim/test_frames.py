"""Cores that take a signal, one time step at a time."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

from machines import frame_core, signal_frames
from mark1_golden import Format, model_of
from mark1_hdl import to_verilog
from mark1_hdl.buses.timing import latency, time_step_clocks
from mark1_hdl.layers import sliding_unit
from mark1_sim import Verdict, verify
from mark1_sim.bench import long_run
from mark1_sim.plain import plain_bench
from mark1_sim.simulators import icarus
from signoff_cases import cases

CONVERTER = Path(__file__).with_name("converter.v")
CORES = {
    "plain": frame_core(),
    "three lanes": frame_core(3, 13, 13, 8, lanes=3, classes=3, rule="hinge"),
    "one pass": frame_core(1, 4, 1, 3, Format(5, signed=False), lanes=3, classes=3, frozen=True),
    "wishbone": frame_core(2, 5, 2, 3, bus="wishbone", serial=True, classes=3),
    "axi-lite": frame_core(1, 7, 3, 4, bus="axi-lite", frozen=True),
    "axi": frame_core(2, 6, 2, 4, bus="axi", frozen=True),
    "uart": frame_core(1, 4, 2, 2, bus="uart"),
}


def frames_for(core):
    layer = core.frames
    return signal_frames(layer.sensors, layer.length, layer.hop, layer.format)


@pytest.mark.parametrize("core", cases(CORES, quick=["three lanes", "one pass", "axi"]))
def test_the_verilog_agrees_with_the_model(core):
    assert verify(core, *frames_for(core), epochs=1).failure is None


@pytest.fixture
def short_patience(monkeypatch):
    monkeypatch.setattr(long_run, "MOST_CLOCKS", 0)
    monkeypatch.setattr(long_run, "FEWEST_FRAMES", 5)


def test_a_long_run_is_checked_in_two_parts(short_patience):
    core = frame_core(1, 4, 2, 3)
    frames, labels = frames_for(core)
    verdict, model = verify(core, frames, labels, epochs=3), model_of(core)
    list(model.course(frames, labels, 3))
    assert (verdict.run, verdict.timed_samples) == (model.run, 5)
    assert verdict.weights.tolist() == model.weights.tolist()
    assert verdict.train_classes.tolist() == model.infer(frames).classes.tolist()
    assert verdict.not_checked[0].startswith("the frame layer after the first 5 frames")


def test_test_frames_from_all_over_the_recording_pass_through_the_layer(short_patience):
    core = frame_core(1, 4, 2, 3)
    frames, labels = frames_for(core)
    test = np.arange(80).reshape(20, 4) % 7
    parts = long_run.in_two_parts(core, frames, labels, 3, test, 0)
    assert parts.whole_core.test_inputs.tolist() == test[::5].tolist()


def test_a_bus_is_named_as_left_out_of_a_long_run(short_patience):
    core, matched = CORES["wishbone"], Verdict("icarus")
    parts = long_run.in_two_parts(core, *frames_for(core), 3, None, 0)
    assert (parts.whole_core.machine.has_bus, parts.without_layer.machine.has_bus) == (True, False)
    assert parts.verdict(matched, matched).not_checked[0].startswith("the frame layer and the bus")


def test_a_fault_in_the_layer_is_found_in_a_long_run(short_patience, monkeypatch):
    core = frame_core(1, 4, 2, 3)
    monkeypatch.setattr(sliding_unit, "LEVEL", 0)
    assert "the sum" in verify(core, *frames_for(core), epochs=3).failure


def converted(core, signal, labels, learn, first, period, folder):
    """What a converter that cannot wait sees: a line for each result, or that it was held back."""
    tags = (labels << 16 | learn << 24 | first << 32).repeat(core.sensors)
    np.savetxt(folder / "signal.hex", tags | signal.ravel() & 0xFFFF, "%x")
    (folder / "core.v").write_text(to_verilog(core))
    sizes = {"READINGS": signal.size, "CHANNELS": core.sensors, "PERIOD": period}
    sizes |= {"TAIL": 4 * latency(core), "LABEL_BITS": (core.classes - 1).bit_length()}
    parameters = [f"-Pconverter.{name}={value}" for name, value in sizes.items()]
    subprocess.run(["iverilog", *parameters, CONVERTER, "core.v"], cwd=folder, check=True)
    return subprocess.check_output(["vvp", "-n", "a.out"], cwd=folder, text=True).splitlines()


@pytest.mark.parametrize("options", [{"serial": True}, {"lanes": 2}], ids=str)
def test_a_converter_at_the_stated_rate_never_waits(options, tmp_path):
    icarus.require()
    core = frame_core(2, 12, 4, 8, Format(16), classes=3, **options)
    signal, time = np.random.default_rng(1).integers(-(2**15), 2**15, (150, 2)), np.arange(150)
    labels, learn, first = time // 25 % 3, 1 * (time != 40), 1 * (time == 82)
    frames = [slice(start, start + 12) for start in (*range(0, 71, 4), *range(82, 139, 4))]
    trace = model_of(core).present(
        np.array([signal[frame].ravel() for frame in frames]),
        np.array([labels[frame][-1] for frame in frames]),
        np.array([learn[frame].all() and len(set(labels[frame])) == 1 for frame in frames]),
    )
    assert trace.updated.any()
    expected = [f"{c} {u:d}" for c, u in zip(trace.classes, trace.updated, strict=True)]
    stimulus, period = (core, signal, labels, learn, first), time_step_clocks(core)
    assert converted(*stimulus, period, tmp_path) == expected
    assert "held" in converted(*stimulus, period // 2, tmp_path)


@pytest.mark.parametrize("name", ["plain", "wishbone", "axi", "uart"])
def test_the_plain_bench_passes(name, tmp_path):
    icarus.require()
    (tmp_path / "all.v").write_text(to_verilog(CORES[name]) + plain_bench(CORES[name], "mark1"))
    subprocess.run(["iverilog", "all.v"], cwd=tmp_path, check=True)
    assert "PASS" in subprocess.check_output(["vvp", "-n", "a.out"], cwd=tmp_path, text=True)
