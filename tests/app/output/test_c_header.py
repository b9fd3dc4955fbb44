"""The header is compiled, and its functions are called on the same numbers as the model."""

import ctypes
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from mark1.design.prepare import describe
from mark1.output.c_header import c_header
from mark1_hdl.buses import axi
from mark1_hdl.buses.layout import LEARN, SampleLayout, join, padded_bits, result_bytes
from mark1_hdl.buses.registers import registers

STRICT = ["-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror", "-O2"]
EXPORTS = """
#include "core.h"
int64_t input(int i, double value) { return core_input(i, value); }
#ifdef CORE_REG_ID
long sample_bytes = CORE_SAMPLE_BYTES, counter = CORE_REG_SAMPLE_COUNT, size = CORE_SIZE_VALUE;
void pack(uint8_t *bytes, const double *x) { core_pack(bytes, x, 2, CORE_FLAG_LEARN); }
int64_t sum(const uint8_t *result, int unit) { return core_sum(result, unit); }
#endif
"""


@pytest.fixture
def compiled(tmp_path):
    def build(design):
        (tmp_path / "core.h").write_text(c_header(design, "core"))
        (tmp_path / "exports.c").write_text(EXPORTS)
        command = ["gcc", "-std=c99", *STRICT, "-shared", "-fPIC", "exports.c", "-o", "core.so"]
        subprocess.run(command, cwd=tmp_path, check=True)
        library = ctypes.CDLL(str(tmp_path / "core.so"))
        library.input.argtypes, library.input.restype = (
            [ctypes.c_int, ctypes.c_double],
            ctypes.c_int64,
        )
        return library

    return build


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("iris", {}),
        ("iris", {"bus": "axi", "input_bits": 12, "rule": "voted", "on_chip": True}),
        ("iris", {"bus": "axi", "frozen": True, "scale": "none"}),
        ("watermelon", {"bus": "uart"}),
        (
            None,
            {"inputs": 2, "input_bits": 56, "input_frac": 3, "weight_bits": 4, "weight_frac": 0},
        ),
    ],
)
def test_inputs_are_rounded_exactly_as_the_model_does(compiled, data, options):
    design = describe(data, **options)
    form, scaling = design.machine.sensor_format, design.basis.scaling
    halves = np.arange(-300, 300) / 2
    steps = [*halves, *(halves + form.lowest), *(halves + form.highest), 1e30, -1e30, np.inf]
    ties = np.ldexp(steps, -form.frac)[:, None] / scaling.scale + scaling.offset
    values = np.vstack([ties, np.nextafter(ties, np.inf), np.nextafter(ties, -np.inf)])
    library = compiled(design)
    from_c = [[library.input(i, value) for i, value in enumerate(row)] for row in values.tolist()]
    assert from_c == scaling.encode(values, form).inputs.tolist()


def test_a_core_that_scales_on_the_chip_gets_the_readings_themselves(compiled):
    assert compiled(describe("watermelon", raw_inputs=True)).input(0, 105.0) == 105


@pytest.mark.parametrize("bus", ["axi", "uart"])
def test_samples_results_and_registers_are_as_the_core_has_them(compiled, bus):
    design = describe(None, inputs=3, classes=3, input_bits=11, lanes=2, bus=bus)
    library, core = compiled(design), design.machine
    size, counter, shape = (
        ctypes.c_long.in_dll(library, name).value for name in ("sample_bytes", "counter", "size")
    )
    packet = ctypes.create_string_buffer(b"\xff" * size, size)
    library.pack(packet, (ctypes.c_double * 3)(-2, 0x123, 5))
    assert packet.raw == {
        "axi": bytes.fromhex("feff 2301 02 01 0000  0500 0000 00 00 0000"),
        "uart": bytes([3 | 1 << 2, 2]) + join([-2, 0x123, 5], 11).to_bytes(6, "little"),
    }[bus]  # fmt: skip

    sums, bits = [core.result_format.lowest, -1, 77], padded_bits(core.result_format)
    result = (join(sums, bits) << 16).to_bytes(result_bytes(core), "little")
    library.sum.restype = ctypes.c_int64
    assert [library.sum(result, unit) for unit in range(3)] == sums
    by_name = {register.name: register for register in registers(core)}
    assert (counter, shape) == (by_name["sample_count"].offset, by_name["size"].value)


@pytest.mark.parametrize(("input_bits", "beat_bits"), [(32, 96), (16, 32), (13, 29), (11, 22)])
def test_c_packs_any_layout_as_the_benches_do(compiled, monkeypatch, input_bits, beat_bits):
    layout = SampleLayout(
        size=32,
        meaning="a layout that no bus has",
        lanes=2,
        inputs_at=24,
        input_bits=input_bits,
        beat_bits=beat_bits,
        label_at=16,
        flags_at=12,
        first_byte=0x55,
    )
    bus = replace(axi.BUS, sample_layout=lambda machine: layout)
    monkeypatch.setattr("mark1_hdl.buses.bus_named", lambda name: bus)
    library = compiled(describe(None, inputs=3, classes=3, input_bits=11, lanes=2, bus="axi"))
    packet = ctypes.create_string_buffer(b"\xff" * 32, 32)
    library.pack(packet, (ctypes.c_double * 3)(-2, 0x123, -5))
    assert packet.raw == layout.pack([[-2, 0x123], [-5]], 2, LEARN).to_bytes(32, "little")
