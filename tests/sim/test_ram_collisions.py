"""Each RAM tells synthesis `no_rw_check`: no core may use what it reads from an address in the
clock that writes it. A simulator gives the old word there, so these tests make it give garbage.
"""

import re
from fractions import Fraction

import pytest

from machines import machine, random_weights
from mark1_golden import Association, Conditioning, Format
from mark1_golden.layers.association import FIRING
from mark1_hdl import to_verilog
from mark1_sim import verify
from random_machines import extreme_samples
from signoff_cases import all_but
from table_machines import table_machine

GARBAGE = "{data} <= {{64{{$random}}}};"
PROMISE = re.compile(r"\(\* no_rw_check[^*]*\*\)\s*reg [^;]*?(\w+) \[0:[^;]*;")


def with_collisions(module, outcome, late):
    """The RAMs are found by their attribute, so no signal's name matters."""
    for promise in list(PROMISE.finditer(module)):
        cells = promise[1]
        write = rf"if \((.*)\)(?: begin(?:\s+\S+ <= .*)*)?\s+{cells}\[(\S+)\] <="
        ((writing, address),) = re.findall(write, module)
        ((read, data, wanted),) = re.findall(rf"((\w+) <= {cells}\[(\S+)\];)", module)
        colliding = f"({writing}) && {address} == {wanted}"
        if late:
            colliding = f"{cells}_written === {wanted}"
            module = module.replace(promise[0], f"{promise[0]} integer {cells}_written;")
            module = module.replace(
                read, f"begin {cells}_written <= ({writing}) ? {address} : -1; {read} end"
            )
        spoiled = f"if ({colliding}) {outcome.format(data=data)} else {read}"
        module = module.replace(read, spoiled)
    return module


@pytest.fixture
def failure_of(tmp_path):
    def run(core, outcome=GARBAGE, late=False):
        verilog = to_verilog(core)
        assert len(PROMISE.findall(verilog)) == verilog.count("(* no_rw_check") > 0
        modules = [with_collisions(text, outcome, late) for text in verilog.split("endmodule")]
        (tmp_path / "core.v").write_text("endmodule".join(modules))
        return verify(core, *extreme_samples(core), epochs=3, rtl=tmp_path / "core.v").failure

    return run


LAYER = Association(sensors=3, format=Format(3), units=7, excitatory=2, inhibitory=1, span=(-4, 3))
RAW = Conditioning(format=Format(6), gains=(3, 5, 6), offsets=(7, -20, 1), frac=4)
ALPHA = {"input_format": FIRING, "association": LAYER}
CORES = {
    "all lanes": machine(),
    "two beats": machine(2, lanes=1),
    "two beats, no pipeline": machine(2, lanes=1, pipeline=0),
    "folded, slow steps": machine(7, lanes=3, classes=3, rate=Fraction(3, 4)),
    "folded, restored from ROM": machine(5, lanes=2, init=random_weights(5, 1, Format(16))),
    "block RAM": machine(17, lanes=1),
    "averaged": machine(5, lanes=2, rule="averaged", count_bits=3),
    "averaged, two beats": machine(2, lanes=1, rule="averaged", pipeline=0),
    "voted": machine(rule="voted", vectors=4, count_bits=2),
    "voted, two vectors": machine(rule="voted", vectors=2, pipeline=0),
    "voted, folded": machine(5, lanes=2, classes=3, rule="voted", vectors=3),
    "hinge, folded": machine(5, lanes=2, classes=3, rule="hinge", weight_format=Format(24, 12)),
    "delayed, folded": machine(5, lanes=2, delay=3),
    "trainer": machine(3, lanes=2, memory=16, reshuffle=True),
    "pocket": machine(rule="pocket", memory=16),
    "pocket, folded": machine(3, lanes=1, classes=3, rule="pocket", memory=16),
    "maxover": machine(3, lanes=2, rule="maxover", memory=16, weight_format=Format(24, 8)),
    "association": machine(7, **ALPHA),
    "association, raw inputs": machine(7, lanes=2, conditioning=RAW, **ALPHA),
    "association, frozen": machine(7, frozen=True, init=random_weights(7, 1, Format(8)), **ALPHA),
    "tables, all at once": table_machine(2, 1, lanes=2),
    "tables, all at once, no pipeline": table_machine(2, 1, lanes=2, pipeline=0),
    "tables, two beats": table_machine(3, 1, lanes=2, classes=3, trained=True),
    "tables, three beats": table_machine(3, 1, lanes=1, memory=16),
    "tables, hinge": table_machine(2, 1, lanes=1, classes=3, rule="hinge"),
    "axi": machine(bus="axi"),
    "axi, folded": machine(3, lanes=2, bus="axi", memory=16),
    "uart": machine(lanes=1, bus="uart"),
}


@pytest.mark.parametrize("core", all_but(CORES, "axi", "uart"))
def test_no_core_uses_what_it_reads_in_a_collision(failure_of, core):
    assert failure_of(core) is None


def test_collisions_do_happen(failure_of):
    assert "ended before the bench did" in failure_of(CORES["two beats"], outcome="$finish;")


def test_garbage_one_clock_later_is_found(failure_of):
    assert "expected" in failure_of(CORES["two beats"], late=True)
