"""The model is trained no more often than it must be, and for the part that the core is for."""

from dataclasses import replace

import pytest

import mark1
from mark1.design.prepare import describe
from mark1.model import learning
from mark1_driver.identity import as_built
from mark1_fpga.boards import bitstream
from mark1_golden import InputError
from mark1_hdl import pipeline_of
from mark1_hdl.buses.registers import identity


@pytest.mark.parametrize("circuit", [{"target": "ecp5-25k"}, {"target": "ice40-up5k", "lanes": 1}])
def test_the_shape_of_the_circuit_costs_no_second_training(circuit, monkeypatch):
    runs, outcome = [], learning.Outcome
    monkeypatch.setattr(learning, "Outcome", lambda *whole: runs.append(whole) or outcome(*whole))
    assert mark1.train("and", delay="auto", epochs=500, **circuit).converged
    assert len(runs) == 1


@pytest.mark.parametrize(("board", "device"), [("icebreaker", None), ("ulx3s", "85k")])
def test_build_finds_the_delay_of_the_core_on_its_board(board, device, monkeypatch, tmp_path):
    class StoppedError(Exception):
        pass

    def stop(machine, *_):
        raise StoppedError(machine)

    monkeypatch.setattr(bitstream, "bitstream", stop)
    with pytest.raises(StoppedError) as stopped:
        mark1.build(inputs=40, delay="auto", board=board, device=device, out=tmp_path)
    (built,) = stopped.value.args
    assert built.family
    assert built.delay == pipeline_of(built).least_delay


def test_auto_takes_the_delay_that_a_board_was_built_with():
    design = describe(None, inputs=4, delay="auto", bus="uart")
    built = replace(design.machine, delay=design.machine.delay + 3)
    board = {field.name: field.value for register in identity(built) for field in register.fields}
    assert design.options.delay == "auto"
    assert as_built(design.machine, board, 0, 1, any_delay=True).delay == built.delay
    with pytest.raises(InputError, match="another delay"):
        as_built(design.machine, board, 0, 1)
