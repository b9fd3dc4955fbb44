"""The example's firmware on picorv32, with the generated Verilog and the generated header."""

import re

import numpy as np
import pytest

import mark1
import run
import system
from mark1_golden import model_of
from mark1_golden.state import word_format, words_of
from mark1_hdl.buses.layout import join

PUMPS, DRIFT, FIRMWARE = system.HERE / "pumps.csv", system.HERE / "drift.csv", run.FIRMWARE


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"rule": "averaged", "weight_bits": 30},
        {"rule": "voted", "vectors": 4},
        {"tables": 2, "table_bits": 2},
        {"serial": True},
    ],
    ids=["hinge", "averaged in two words", "voted", "tables", "serial"],
)
def test_the_state_after_a_power_cut_is_that_of_a_model_that_had_none(tmp_path, options):
    model = mark1.train(PUMPS, epochs=2, **options).model
    rows = run.read_log(DRIFT, model.layout)[-24:]
    generated = mark1.generate(model=model, out=tmp_path, serial="serial" in options, **run.CORE)
    core = generated.design.machine
    system.compile_firmware(tmp_path, FIRMWARE)
    console, nvram = system.simulate(tmp_path, run.sensor_words(rows), 3 * 12)

    golden, states = model_of(core), []
    for number, (readings, label) in enumerate(rows):
        if number % 12 == 0:
            states.append(words_of(core, golden).tolist())
        golden.present(np.array([readings]), np.array([label or 0]), learn=label is not None)
    last = words_of(core, golden).tolist()
    assert states[0] != states[1] != last
    halves = 2 if word_format(core).bits > 32 else 1
    assert (halves == 2) == ("weight_bits" in options)
    assert console[13:15] == ["saved", "restored"]
    assert join(nvram[1 : 1 + halves * len(last)], 32) == join(last, 32 * halves)

    saved = np.array(nvram[: 2 + halves * len(last)], "<u4").tobytes()
    mark1.save_model(generated.model_from(saved), tmp_path / "field.json")
    learned = mark1.load_model(tmp_path / "field.json").machine
    assert words_of(learned, model_of(learned)).tolist() == last
    assert generated.state_of(tmp_path / "field.json") == saved


def test_a_state_or_a_model_that_is_not_the_cores_is_refused(tmp_path):
    model = mark1.train(PUMPS, epochs=2).model
    generated = mark1.generate(model=model, out=tmp_path, **run.CORE)
    saved = generated.state_of(model)
    with pytest.raises(mark1.InputError, match="blank or damaged"):
        generated.model_from(saved[:8] + bytes([saved[8] ^ 1]) + saved[9:])
    with pytest.raises(mark1.InputError, match=f"has {len(saved)} bytes"):
        generated.model_from(saved[:-1])
    with pytest.raises(mark1.InputError, match="not the core's"):
        generated.state_of(mark1.train(PUMPS, epochs=2, rule="classic").model)


def test_the_example_notices_firmware_that_forgets(tmp_path, monkeypatch):
    forgetful = tmp_path / "forgetful.c"
    restore = "mark1_restore(PERCEPTRON, NVRAM)"
    forgetful.write_text(FIRMWARE.read_text().replace(restore, "NVRAM[0] != UINT32_MAX"))
    monkeypatch.setattr(run, "FIRMWARE", forgetful)
    mark1.train(PUMPS, out=tmp_path / "pumps.json")
    with pytest.raises(SystemExit, match="line 64 of the console"):
        run.main(tmp_path / "pumps.json", DRIFT, tmp_path)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("61.5,21,healthy", "a reading must be a whole number, not 61.5"),
        ("61,21,broken", "row 3.*no class 'broken'"),
        ("61", "row 3 has 1 cell"),
        ("70000,21,healthy", "to 32767, not 70000"),
    ],
)
def test_the_example_names_a_fault_in_its_log(tmp_path, row, cause):
    log, model = tmp_path / "log.csv", tmp_path / "pumps.json"
    log.write_text(f"temperature,vibration,state\n82,49,worn\n{row}\n76,55,worn\n60,20,\n")
    mark1.train(PUMPS, epochs=1, out=model)
    with pytest.raises(mark1.InputError, match=cause):
        run.main(model, log, tmp_path)


def test_the_example_refuses_a_state_that_its_memory_cannot_hold(tmp_path, monkeypatch):
    monkeypatch.setattr(system, "NVRAM_BYTES", 32)
    mark1.train(PUMPS, epochs=1, out=tmp_path / "pumps.json")
    with pytest.raises(mark1.InputError, match="state takes 44 bytes"):
        run.main(tmp_path / "pumps.json", DRIFT, tmp_path)


def test_the_example_reads_a_log_as_a_spreadsheet_saves_it(tmp_path):
    log = tmp_path / "log.csv"
    log.write_text("Pump 3\n\nVibration;Temperature;State\n49;82,0; Worn\n21;61;\n;;\n")
    layout = mark1.train(PUMPS, epochs=1).model.layout
    assert run.read_log(log, layout) == [([82, 49], 1), ([61, 21], None)]


def test_a_sample_left_half_written_does_no_harm(tmp_path):
    source = tmp_path / "interrupted.c"
    source.write_text("""
        #include "mark1.h"
        #include "system.h"
        int main(void) {
            static const mark1_sample sample = {{9, 0, 0}};
            MARK1_WRITE(PERCEPTRON, MARK1_REG_START, MARK1_FLAG_LEARN << MARK1_FLAGS_SHIFT);
            MARK1_WRITE(PERCEPTRON, MARK1_REG_DATA, 5);
            NUMBER = mark1_classify(PERCEPTRON, &sample);
            print(" ");
            NUMBER = MARK1_READ(PERCEPTRON, MARK1_REG_UPDATE_COUNT);
            return 0;
        }
    """)
    mark1.generate(inputs=3, input_bits=16, init="1,0,0,0", bus="wishbone", out=tmp_path)
    system.compile_firmware(tmp_path, source)
    assert system.simulate(tmp_path, [0])[0] == ["1 0"]


def test_calibration_on_the_chip_equals_the_model(tmp_path):
    source = tmp_path / "calibration.c"
    source.write_text("""
        #include "mark1.h"
        #include "system.h"
        int main(void) {
            mark1_sample sample;
            int answer = 0;
            while (SENSOR_READY) {
                for (int i = 0; i < MARK1_INPUTS; i++) sample.inputs[i] = SENSOR;
                answer = mark1_keep(PERCEPTRON, &sample, SENSOR);
            }
            mark1_calibrate(PERCEPTRON, 3);
            NUMBER = answer;
            print(" ");
            NUMBER = MARK1_READ(PERCEPTRON, MARK1_REG_MEMORY_COUNT);
            return !mark1_save(PERCEPTRON, NVRAM);
        }
    """)
    start = mark1.train(PUMPS, epochs=2).model
    readings = [[60 + n, 50 - 3 * n] for n in range(9)]
    numbers = [0] * 4 + [1] * 5
    options = {"memory": 8, "reshuffle": True, **run.CORE}
    core = mark1.generate(model=start, out=tmp_path, **options)
    system.compile_firmware(tmp_path, source)
    log = [word for row, label in zip(readings, numbers, strict=True) for word in (*row, label)]
    console, nvram = system.simulate(tmp_path, log)
    assert console == ["-1 0"]  # The ninth sample found the memory full.
    kept = readings[:8], [start.layout.classes[number] for number in numbers[:8]]
    expected = mark1.train(kept, model=start, shuffle=False, epochs=3, **options)
    assert expected.updates > 0
    state = core.state_of(expected.model)
    assert np.array(nvram, "<u4").tobytes()[: len(state)] == state


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_the_driver_calls_no_library_but_scaling_on_the_host_does(tmp_path, level):
    def undefined_symbols(source):
        flags = [*system.FLAGS, level, "-ffreestanding", "-I.", f"-I{system.HERE}"]
        system.run(tmp_path, system.tool("gcc"), *flags, "-c", source, "-o", "object.o")
        return re.findall(r"U (\w+)", system.run(tmp_path, system.tool("nm"), "object.o"))

    mark1.generate(PUMPS, out=tmp_path, **run.CORE)
    assert undefined_symbols(FIRMWARE) == []
    scaling = tmp_path / "scaling.c"
    scaling.write_text('#include "mark1.h"\nint input(int x) { return mark1_input(0, x); }\n')
    assert "__floatsidf" in undefined_symbols(scaling)
