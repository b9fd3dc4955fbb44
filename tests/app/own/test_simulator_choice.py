"""With no --sim, the length of a run chooses the simulator."""

from dataclasses import replace

import pytest

import mark1
from machines import machine, table
from mark1_golden import MissingToolError
from mark1_sim.bench.job import job_of
from mark1_sim.simulators import choice, verilator

STRAY_SEMICOLON = "endmodule", "endmodule;"


@pytest.fixture
def all_runs_are_long(monkeypatch):
    verilator.require()
    monkeypatch.setattr(choice, "VERILATOR_BUILD", 0)


@pytest.fixture
def no_verilator(monkeypatch):
    def refuse():
        raise MissingToolError("not installed")

    monkeypatch.setattr(verilator, "require", refuse)


def chosen(samples, gates=False, **options):
    job, said = job_of(machine(**options), *table("and"), 10, None, 0), []
    return choice.choose(replace(job, samples=samples), said.append, gates), said


def test_the_length_chooses():
    verilator.require()
    assert chosen(20_000) == ("icarus", [])
    assert chosen(2_000_000) == ("verilator", [])
    assert chosen(100_000, gates=True) == ("verilator", [])


def test_a_long_wait_for_a_bus_is_announced_under_verilator_too():
    verilator.require()
    simulator, (said,) = chosen(2_000_000, bus="axi")
    assert simulator == "verilator"
    assert said.endswith("To be quicker, give fewer --epochs, or leave out --bus.")


def test_without_verilator_a_long_wait_is_announced(no_verilator):
    assert chosen(20_000) == ("icarus", [])
    simulator, (said,) = chosen(30_000_000)
    assert simulator == "icarus"
    assert "about 10 minutes under Icarus. To be quicker, install Verilator" in said


def test_only_the_command_line_announces(cli, monkeypatch, capsys):
    monkeypatch.setattr(choice, "LONG_WAIT", 0)
    assert "This will take" in cli("verify and --json").stderr
    assert cli("verify and --sim icarus").stderr == ""
    assert mark1.verify("and").simulator == "icarus"
    assert capsys.readouterr().err == ""


def test_a_long_run_of_a_module_ends_under_verilator(module, all_runs_are_long, only_training):
    result = mark1.verify("watermelon", rtl=module("one_clock.v"))
    assert (result.match, result.simulator, result.updates) == (True, "verilator", 26)


def test_a_long_run_still_finds_an_undriven_output(module, all_runs_are_long):
    rtl = module("one_clock.v", "endmodule", "initial force result_class = 1'bz;\nendmodule")
    result = mark1.verify("watermelon", rtl=rtl)
    assert result.simulator == "icarus"
    assert "X or Z" in result.failure


def test_a_module_that_only_icarus_takes_still_passes(module, all_runs_are_long, only_training):
    rtl = module("one_clock.v", "endmodule", "wire a, b;\ntran (a, b);\nrtran (a, b);\nendmodule")
    result = mark1.verify("watermelon", rtl=rtl)
    assert (result.match, result.simulator) == (True, "icarus")


def test_what_only_verilator_takes_goes_to_it(module, only_training):
    verilator.require()
    result = mark1.verify("watermelon", rtl=module("one_clock.v", *STRAY_SEMICOLON))
    assert (result.match, result.simulator) == (True, "verilator")
    assert result.not_checked[-1].startswith("X and Z values")


@pytest.mark.parametrize(("sim", "remedy"), [("icarus", "--sim verilator"), (None, "install it")])
def test_or_else_verilator_is_suggested(module, no_verilator, sim, remedy):
    with pytest.raises(mark1.InputError, match=f"(?s)one_clock.v:32: syntax error.*{remedy}"):
        mark1.verify("watermelon", rtl=module("one_clock.v", *STRAY_SEMICOLON), sim=sim)


def test_a_serial_line_counts_toward_the_length():
    verilator.require()
    assert chosen(5_000) == ("icarus", [])
    assert chosen(5_000, bus="uart") == ("verilator", [])
