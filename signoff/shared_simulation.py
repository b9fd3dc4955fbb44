"""Runs the bench on several cores in one simulation, one core after another.

For a small core, starting Python inside Icarus takes longer than all of its checks.
"""

import pickle
from contextlib import suppress
from random import Random

from mark1_hdl import to_verilog
from mark1_sim.bench.job import Verdict
from mark1_sim.links import TOP, link_for
from mark1_sim.simulators import icarus
from mark1_sim.simulators.cocotb_run import run_tests
from mark1_sim.simulators.verilog import BuildError, Watchdog
from mark1_tools.scratch import scratch_folder

BUS_SHARE = 1 / 3


def gets_phase(machine, phase):
    """Stress is slow through a bus, so each core there gets its own random share of the phases."""
    return not machine.has_bus or Random(f"{phase}{machine}").random() < BUS_SHARE


def verdicts_of(jobs):
    """One for each job. A job whose test did not come to its end has failed."""
    if not jobs:
        return []
    with scratch_folder() as folder:
        passed = set()
        (folder / "jobs").write_bytes(pickle.dumps(jobs))
        (folder / "players.v").write_text(_players([job.machine for job in jobs]))
        with suppress(BuildError, TimeoutError):
            command, watch = icarus.build(["players.v"], "players", folder), Watchdog(folder, int)
            passed = run_tests(command, "players", "shared_bench", folder, watch).passed
        return [
            pickle.loads((folder / f"verdict{n}").read_bytes())
            if f"core_equals_model/number={n}" in passed
            else Verdict("icarus", "its test broke down")
            for n in range(len(jobs))
        ]


def _players(machines):
    """A player's clock runs only in its turn, so that the other cores cost no time."""
    texts, instances = [], []
    for n, machine in enumerate(machines):
        player = link_for(machine).harness(machine, f"core{n}").replace(TOP, f"{TOP}{n}")
        player = player.replace("always #", f"always wait (players.turn == {n}) #")
        texts += [player, to_verilog(machine, f"core{n}")]
        instances.append(f"    {TOP}{n} player{n} ();")
    return "\n".join(
        [*texts, "module players;", "    integer turn = -1;", *instances, "endmodule\n"]
    )
