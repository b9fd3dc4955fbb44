"""A core whose memories cannot fit the part is refused before synthesis, and no other is."""

import pytest

import mark1
from machines import machine
from mark1_fpga.flow import tools
from mark1_fpga.flow.block_rams import fewest_blocks
from mark1_fpga.flow.fit import fitted
from mark1_fpga.flow.remedies import fitting
from mark1_fpga.flow.targets import TARGETS
from mark1_golden import Format
from table_machines import table_machine

ECP5, UP5K = TARGETS["ecp5-25k"], TARGETS["ice40-up5k"]
IMAGES = {"sensors": 784, "form": Format(4, signed=False), "classes": 10}


def check(**options):
    core = table_machine(176, 6, weight_format=Format(8), **IMAGES, **options)
    with fitting(fitted(core, ECP5), ECP5):
        pass


def test_large_tables_fit_blank_or_frozen_but_not_twice():
    check()
    check(frozen=True)
    with pytest.raises(mark1.InputError, match=r"at least 100 block RAMs, of 56\..*second copy"):
        check(trained=True)


def test_no_tool_is_started(monkeypatch, tmp_path):
    monkeypatch.delattr(tools, "attempt")
    with pytest.raises(mark1.InputError, match=r"block RAMs, of 56\..*smaller --memory"):
        mark1.synth(inputs=16, memory=16384)
    with pytest.raises(mark1.InputError, match=r"block RAMs, of 30\..*fewer --vectors"):
        mark1.build(inputs=16, rule="voted", vectors=1024, board="icebreaker", out=tmp_path)


@pytest.mark.parametrize(
    "core",
    [
        machine(2, lanes=1, memory=1024, rule="voted", vectors=256),
        table_machine(8, 6, lanes=1, weight_format=Format(8), trained=True),
    ],
    ids=["voted, with a trainer", "trained tables"],
)
def test_synthesis_takes_no_fewer_blocks(area_of, core):
    assert 1 < fewest_blocks(core, UP5K.block_ram) <= area_of(core, UP5K).brams
