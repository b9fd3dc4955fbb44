"""The cocotb test that runs inside the simulator. Its job and verdict are files beside it."""

import gc
import pickle
from functools import partial
from pathlib import Path
from typing import Any

import cocotb
from cocotb.triggers import Timer

from mark1_sim.links import link_for
from mark1_sim.own.bench import bench_for


@cocotb.test()
async def core_equals_model(player: Any) -> None:
    job, simulator = pickle.loads(Path("job").read_bytes())
    await Timer(1, "ns")  # let the player's registers take their initial values
    with Path("progress").open("w", buffering=1) as log:
        link = await link_for(job.machine).connect(player, job.machine, job.seed)
        gc.freeze()  # or Python searches all that is loaded for garbage, now and at its exit
        progress = partial(print, file=log)
        verdict = await bench_for(job, link, progress).check(simulator)
    Path("verdict").write_bytes(pickle.dumps(verdict))
    assert verdict.match, verdict.failure
