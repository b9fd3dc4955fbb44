"""What tells a host not to trust an answer: the gap, and the count of clipped inputs."""

import subprocess
from dataclasses import replace

import numpy as np
import pytest

import mark1
from machines import machine, noise, random_weights
from mark1_fpga.flow.fit import fitted
from mark1_fpga.flow.targets import TARGETS
from mark1_golden import Conditioning, Format, model_of
from mark1_golden.trace import gap_of
from mark1_hdl import to_verilog, top_ports
from mark1_hdl.buses.axi.ports import result_size
from mark1_hdl.buses.layout import result_bytes
from mark1_sim import verify
from proving import planted
from signoff_cases import all_but


def raw_core(inputs, bits=12, shift=0, **options):
    gains = tuple(90 + 7 * i << shift for i in range(inputs))
    offsets = tuple(-400 + 20000 * i * i << shift for i in range(inputs))
    scaling = Conditioning(format=Format(bits), gains=gains, offsets=offsets, frac=9 + shift)
    return machine(inputs, conditioning=scaling, **options)


@pytest.mark.parametrize(
    ("sums", "gap"), [([-7], 7), ([7], 7), ([3, 9, 9], 0), ([-2, -9, -5], 3), ([8, -1, 0, 2], 6)]
)
def test_the_gap_is_between_the_best_two_sums(sums, gap):
    assert gap_of(sums) == gap


def test_a_rewritten_offset_cancels_a_drift_that_the_count_shows():
    core = raw_core(2, init=random_weights(2, 1, Format(8)), bus="wishbone")
    model, readings = model_of(core), np.array([[10, -30], [200, 90], [-150, 4]])
    before, drifted = model.infer(readings).sums, readings + np.array([0, 1500])
    assert core.conditioning.count_clipped(drifted) == 3
    model.rescale(1, 97, core.conditioning.offsets[1] + 97 * 1500)
    assert model.network.conditioning.count_clipped(drifted) == 0
    assert (model.infer(drifted).sums == before).all()


def test_a_bare_core_has_no_new_port():
    core = raw_core(2)
    names = [[port.name for port in top_ports(m)] for m in (core, replace(core, layers=()))]
    assert names[0] == names[1]
    assert not any("gap" in name or "scaling" in name for name in names[0])


FROZEN = {"frozen": True, "init": random_weights(3, 1, Format(8))}
CORES = {
    "spare lanes": raw_core(5, lanes=2, classes=3, bus="axi"),
    "frozen": raw_core(3, lanes=2, bus="wishbone", **FROZEN),
    "wide": raw_core(2, 20, 26, lanes=1, weight_format=Format(30), bus="axi-lite"),
    "UART": raw_core(2, bus="uart"),
    "serial, with one DSP": raw_core(3, shift=9, serial=True, classes=3, bus="wishbone"),
    "six sums in a stream": machine(2, classes=6, bus="axi"),
    "three sums in a frame": machine(2, classes=3, bus="uart"),
}


@pytest.mark.parametrize(
    "core", all_but(CORES, "wide", "six sums in a stream", "three sums in a frame")
)
def test_gaps_rewritten_scaling_and_clipped_inputs_match_the_model(core):
    assert verify(core, *noise(core, 4), epochs=1).failure is None


FAULTS = {
    "the gap is wrong in a stream": ("axi", r"(gap = ).*;", r"\g<1>0;", "the gap"),
    "the gap is wrong in GAP": ("wishbone", r"(gap <= )magnitude", r"\1~magnitude", "the gap"),
    "a spare lane counts": ("axi", r" && !in_last_beat", "", "clipped_count"),
    "nothing is rewritten": ("axi", r"(new_marks_count <= )1'b1", r"\g<1>0", "rewritten gains"),
}


@pytest.mark.parametrize(("bus", "pattern", "replacement", "blame"), FAULTS.values(), ids=FAULTS)
def test_a_planted_fault_is_found(tmp_path, bus, pattern, replacement, blame):
    core, edited = raw_core(3, lanes=2, bus=bus), tmp_path / "edited.v"
    edited.write_text(planted(pattern, replacement)(to_verilog(core)))
    assert blame in verify(core, *noise(core, 4), epochs=1, rtl=edited).failure


def test_the_header_has_the_gap_and_the_scaling(tmp_path):
    core = mark1.generate("watermelon", scale="standard", raw_inputs=True, bus="axi", out=tmp_path)
    m, scaling = core.design.machine, core.design.machine.conditioning
    gap = (1 << m.result_format.bits) - 2
    result = (gap << 8 * result_bytes(m)).to_bytes(result_size(m), "little")
    (tmp_path / "main.c").write_text(f"""
        #include <stdio.h>
        #include "mark1.h"
        static const uint8_t result[] = {{{", ".join(map(str, result))}}};
        int main(void) {{
            long long gap = mark1_gap(result), gain = mark1_initial_gain[1];
            printf("%lld %lld %lld", gap, gain, (long long)mark1_initial_offset[1]);
        }}
    """)
    subprocess.run(["cc", "-Wall", "-Werror", "-o", "main", "main.c"], cwd=tmp_path, check=True)
    printed = subprocess.check_output(tmp_path / "main").split()
    assert list(map(int, printed)) == [gap, scaling.gains[1], scaling.offsets[1]]


def test_a_frozen_core_gets_only_the_lanes_whose_gains_have_dsps():
    core, part = raw_core(13, frozen=True, init=random_weights(13, 1, Format(8))), "ice40-up5k"
    assert fitted(core, TARGETS[part]).lane_count == 13
    assert fitted(replace(core, bus="uart"), TARGETS[part]).lane_count == 8
