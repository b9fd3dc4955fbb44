"""`build` takes the serial core if the default is too large, and a host finds that out itself."""

import numpy as np
import pytest

import mark1
from mark1.design.prepare import describe
from mark1_driver.identity import as_built
from mark1_fpga.boards import bitstream
from mark1_fpga.flow.route import Routed, does_not_fit
from mark1_fpga.flow.targets import Area
from mark1_hdl.buses.registers import identity


@pytest.fixture
def build(monkeypatch, tmp_path):
    """Builds for a board that takes only the cores for which `fits` holds."""

    def build(fits, **options):
        def made(machine, board, target, *_):
            if not fits(machine):
                raise does_not_fit(target, {"logic cells": "too many logic cells"})
            return bitstream.Bitstream(
                "", bytes([machine.serial]), Routed(30, Area(*[1] * 4), None)
            )

        monkeypatch.setattr(bitstream, "bitstream", made)
        return mark1.build(inputs=4, board="icebreaker", out=tmp_path / "board", **options)

    return build


@pytest.mark.parametrize(
    ("fits", "classes", "serial"),
    [(lambda _: True, 3, False), (lambda core: core.serial, 3, True), (lambda _: True, 9, True)],
    ids=["the default fits", "too few cells", "too few DSPs"],
)
def test_the_serial_core_is_taken_with_a_note_only_if_it_is_needed(build, fits, classes, serial):
    built = build(fits, classes=classes)
    assert built.bitstream.read_bytes() == bytes([serial])
    assert (built.to_json()["serial"], len(built.notes)) == (serial, serial)


@pytest.mark.parametrize("options", [{"lanes": 2}, {"pipeline": 2}, {"rule": "averaged"}])
def test_a_chosen_shape_or_a_rule_with_no_serial_core_is_refused(build, options):
    with pytest.raises(mark1.InputError, match=r"^the core does not fit"):
        build(lambda core: core.serial, **options)


def test_nothing_is_written_if_neither_core_fits(build, tmp_path):
    with pytest.raises(mark1.InputError, match=r"^even with --serial"):
        build(lambda _: False)
    assert not (tmp_path / "board").exists()


def reported(machine):
    return {field.name: field.value for register in identity(machine) for field in register.fields}


@pytest.mark.parametrize("options", [{}, {"tables": 4}, {"a_units": 8}])
def test_a_host_takes_the_core_that_is_on_the_board(options):
    parallel, serial = (
        describe(None, inputs=12, classes=3, bus="uart", serial=is_serial, **options).machine
        for is_serial in (False, True)
    )
    assert as_built(parallel, reported(serial), 0, 1) == serial
    assert reported(as_built(serial, reported(parallel), 0, 1)) == reported(parallel)


def test_a_serial_board_is_refused_for_a_rule_that_has_no_serial_core():
    serial = describe(None, inputs=4, bus="uart", serial=True).machine
    averaged = describe(None, inputs=4, bus="uart", rule="averaged").machine
    with pytest.raises(mark1.InputError, match="another rule"):
        as_built(averaged, reported(serial), 0, 1)


@pytest.mark.signoff
def test_a_serial_board_is_trained_and_loaded_with_the_options_of_the_default_core():
    data = np.tile(np.eye(3), (2, 1)), np.arange(6) % 3
    model = mark1.train(data, epochs=2).model
    with mark1.virtual_board(data, serial=True) as port:
        assert mark1.board(data, epochs=2, port=port, timeout=10).match
        with mark1.Device(model, port=port, timeout=10) as device:
            device.load()
            assert device.predict(np.eye(3)) == mark1.predict(model, np.eye(3))
