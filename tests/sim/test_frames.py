"""Cores that take a signal, one time step at a time."""

import pytest

from machines import frame_core, signal_frames
from mark1_golden import Format
from mark1_sim import verify

CORES = {
    "plain": frame_core(),
    "three lanes": frame_core(3, 13, 13, 8, lanes=3, classes=3, rule="hinge"),
    "one pass": frame_core(1, 4, 1, 3, Format(5, signed=False), lanes=3, frozen=True),
    "wishbone": frame_core(2, 5, 2, 3, bus="wishbone", serial=True, classes=3),
    "axi-lite": frame_core(1, 7, 3, 4, bus="axi-lite", frozen=True),
    "axi": frame_core(2, 6, 2, 4, bus="axi", frozen=True),
    "uart": frame_core(1, 4, 2, 2, bus="uart"),
}


def frames_for(core):
    layer = core.frames
    return signal_frames(layer.sensors, layer.length, layer.hop, layer.format)


@pytest.mark.parametrize("name", CORES)
def test_the_verilog_agrees_with_the_model(name):
    verdict = verify(CORES[name], *frames_for(CORES[name]), epochs=1)
    assert verdict.failure is None
