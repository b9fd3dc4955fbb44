"""The tables' circuit against their model, at every update."""

import re
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from mark1_driver.identity import as_built
from mark1_golden import Conditioning, Format, model_of
from mark1_hdl import to_verilog
from mark1_hdl.buses.registers import identity
from mark1_hdl.header import facts
from mark1_sim import verify
from random_machines import extreme_samples
from signoff_cases import all_but, in_signoff
from table_machines import table_machine

RAW = Conditioning(format=Format(6), gains=(3, 5, 6, 9), offsets=(7, -20, 1, 0), frac=2)
HINGE = {"rule": "hinge", "weight_format": Format(6, 4)}
CORES = {
    "one table of one bit": table_machine(1, 1),
    "all tables at once": table_machine(3, lanes=3, classes=3),
    "all at once, no pipeline": table_machine(3, lanes=3, pipeline=0),
    "two beats": table_machine(2, 1, lanes=1),
    "two beats, no pipeline": table_machine(4, 1, lanes=2, pipeline=0),
    "spare lanes": table_machine(7, lanes=3, classes=4, margin=3),
    "a step past the weights' range": table_machine(lanes=2, rate=Fraction(77)),
    "more beats in than out": table_machine(
        4, 3, sensors=70, form=Format(4, signed=False), lanes=4
    ),
    "trained": table_machine(lanes=2, classes=3, trained=True),
    "trainer": table_machine(lanes=2, memory=24, reshuffle=True),
    "raw inputs": table_machine(lanes=3, conditioning=RAW),
    "hinge": table_machine(lanes=2, **HINGE),
    "hinge, one table": table_machine(1, 1, classes=3, **HINGE),
    "hinge, no pipeline": table_machine(2, lanes=2, classes=3, pipeline=0, **HINGE),
    "hinge, five classes": table_machine(7, lanes=3, classes=5, trained=True, **HINGE),
    "hinge, axi": table_machine(3, lanes=2, classes=3, bus="axi", memory=16, **HINGE),
    "frozen": table_machine(lanes=2, classes=3, frozen=True),
    "frozen, all at once": table_machine(lanes=5, frozen=True),
    "axi": table_machine(lanes=2, bus="axi", rate=Fraction(4), memory=16),
    "uart": table_machine(3, lanes=2, bus="uart"),
}


def noise(core, rows=16):
    random, x = np.random.default_rng(0), core.sensor_format
    inputs = random.integers(x.lowest, x.highest, (rows, core.sensors), x.dtype, endpoint=True)
    return inputs, random.integers(core.classes, size=rows)


@pytest.mark.parametrize("core", all_but(CORES, "hinge, axi", "uart"))
def test_the_verilog_equals_the_model(core):
    assert verify(core, *noise(core), epochs=4).failure is None


@pytest.mark.parametrize(
    ("simulator", "core"),
    [
        in_signoff("verilator", table_machine(lanes=2, classes=3, trained=True, **HINGE)),
        ("myhdl", table_machine(2, 1, lanes=1, trained=True, **HINGE)),
    ],
)
def test_so_it_does_under_the_other_simulators(simulator, core):
    verdict = verify(core, *noise(core), epochs=4, simulator=simulator)
    assert verdict.failure is None
    left = set(verdict.not_checked) - set(model_of(core).late_states())
    assert left == {"the upper bits of the 32-bit counters"}


@pytest.mark.parametrize(
    "core",
    [
        table_machine(3, 1, lanes=3, classes=3),
        table_machine(2, 1, sensors=40, lanes=1, classes=5, **HINGE),
        CORES["frozen"],
    ],
    ids=["all at once", "more beats in than out", "frozen"],
)
def test_the_header_states_the_clocks_that_samples_take(core, only_training):
    """Labels past the last class cause no update, and tables this small are restored in time."""
    stated = {key: int(re.search(r"\d+", facts(core)[key])[0]) for key in ("latency", "throughput")}
    inputs, labels = noise(core, rows=9)
    verdict = verify(core, inputs, labels * 0 + core.classes * core.learns, epochs=1)
    first_result = core.port_beats - 1 + stated["latency"]
    assert verdict.cycles == first_result + 8 * stated["throughput"]


def test_a_wrong_update_is_named_by_its_table(tmp_path):
    core = CORES["spare lanes"]
    (tmp_path / "core.v").write_text(
        to_verilog(table_machine(7, lanes=3, classes=4, rate=Fraction(2)))
    )
    failure = verify(core, *extreme_samples(core), epochs=1, rtl=tmp_path / "core.v").failure
    assert "sample 1 " in failure
    assert "that it addresses in table 0" in failure


def test_nothing_multiplies_and_only_trained_tables_need_a_rom():
    def code(core):
        return "\n".join(line.partition("//")[0] for line in to_verilog(core).splitlines())

    blank, trained = code(table_machine(lanes=2)), code(CORES["trained"])
    assert " * " not in blank + trained
    assert (blank.count("case (place)"), trained.count("case (place)")) == (0, 2)


@pytest.mark.parametrize("lanes", [1, 2, 3, 6])
def test_a_board_is_recognised_whatever_lanes_it_was_built_with(lanes):
    core = table_machine(6, sensors=12, bus="uart")
    built = replace(core, lanes=lanes)
    board = {field.name: field.value for register in identity(built) for field in register.fields}
    assert as_built(core, board, 0, 1).port_lanes == built.port_lanes
