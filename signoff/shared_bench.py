"""The cocotb tests of `shared_simulation`. Their jobs and verdicts are files beside them."""

import math
import pickle
from pathlib import Path

import cocotb
from cocotb.triggers import Timer

from mark1_golden import compiled
from mark1_sim.bench.checks import Bench
from mark1_sim.links import link_for
from mark1_sim.own.bench import bench_for
from shared_simulation import gets_phase

JOBS = pickle.loads(Path("jobs").read_bytes())
SETTLING_PHASE = "random samples after a reset"
"""It leaves the core idle, as the audit of the registers needs it."""

# The cores' work adds up, but each has its own types, and would wait seconds for numba.
compiled.PATIENCE = math.inf


class BusBench(Bench):
    async def _play(self, phases):
        await super()._play(
            (name, script)
            for name, script in phases
            if name == SETTLING_PHASE or gets_phase(self._machine, name)
        )


@cocotb.test()
@cocotb.parametrize(number=range(len(JOBS)))
async def core_equals_model(top, number):
    job, player = JOBS[number], top[f"player{number}"]
    await Timer(1, "ns")  # let the registers take their initial values
    top.turn.value = number
    await Timer(1, "ns")
    link = await link_for(job.machine).connect(player, job.machine, job.seed)
    bench = BusBench if job.machine.has_bus and not job.near_limits else bench_for
    verdict = await bench(job, link, int).check("icarus")
    Path(f"verdict{number}").write_bytes(pickle.dumps(verdict))
