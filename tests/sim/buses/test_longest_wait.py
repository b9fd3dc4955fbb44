"""A host that writes samples as fast as it can, and reads only the last result, loses none."""

import subprocess

import pytest

import mark1
from mark1_driver.transactions import sample_writes
from mark1_hdl.buses.mapped.registers import RESULT
from mark1_sim.plain import mapped
from mark1_sim.plain.plan import results, write

SLOW_CORES = {
    "many votes": {"rule": "voted", "vectors": 40, "lanes": 1},
    "behind two layers": {"rule": "averaged", "a_units": 40, "raw_inputs": True},
    "tables, which reset slowly": {"rule": "hinge", "tables": 12, "lanes": 1},
}


def in_a_burst(plan, machine, script, trace):
    for sample in script.packed(machine):
        for access in sample_writes(sample):
            write(plan, access)
    answer, updated, *_ = results(trace)[-1]
    dropped_count = 0x68
    plan.call("read", RESULT)
    plan.call("read", dropped_count)
    plan.expected += [answer | updated << 8, 0]


@pytest.mark.parametrize("options", SLOW_CORES.values(), ids=SLOW_CORES)
def test_a_slow_core_makes_the_host_wait(tmp_path, monkeypatch, options):
    monkeypatch.setattr(mapped, "samples", in_a_burst)
    mark1.generate("watermelon", bus="wishbone", epochs=2, out=tmp_path, **options)
    subprocess.run(["iverilog", "-o", "tb", "mark1_tb.v", "mark1.v"], cwd=tmp_path, check=True)
    assert subprocess.check_output(["vvp", "tb"], cwd=tmp_path).startswith(b"PASS: all 4 outputs")
