"""Thousands of machines drawn at random, each one's Verilog against the model."""

import traceback
from collections import Counter

from mark1_golden import RULES, Association, Hinge
from mark1_golden.machine import BUSES, STREAM_BITS
from mark1_hdl.families import FAMILIES
from mark1_sim.bench.job import job_of
from mark1_sim.verify import for_least_ports, late_job, verify
from random_machines import extreme_samples, random_machine
from shared_simulation import gets_phase, verdicts_of
from tasks import run_all

MACHINES, TOGETHER, EPOCHS = 2000, 40, 3
SERIAL_KINDS = "hinge", "frozen", "tables", "frames", "spare classes", "behind a bus"
LEAST = {
    **dict.fromkeys([*RULES, "frozen", "tables", "association", "raw inputs", "trainer"], 100),
    **dict.fromkeys(["balance", "delay", "serial", *(f"target {name}" for name in FAMILIES)], 100),
    **dict.fromkeys(["frames", "drawn rival", "spare classes"], 100),
    **dict.fromkeys([f"serial, {kind}" for kind in SERIAL_KINDS], 10),
    **dict.fromkeys(["forget", "minimal", *(f"bus {name}" for name in BUSES)], 40),
    **{f"{bits}-bit streams": 5 for bits in STREAM_BITS},
    "behind a bus": MACHINES // 4,
    "different": MACHINES,
}
"""How many of the machines must have each of these."""


def kinds_of(machine):
    has = {
        "tables": machine.tables,
        "association": machine.layer(Association),
        "raw inputs": machine.conditioning,
        "trainer": machine.memory,
        "balance": getattr(machine.rule, "balance", False),
        "forget": getattr(machine.rule, "forget", None),
        "delay": machine.delay,
        "minimal": machine.minimal,
        "serial": machine.serial,
        "frames": machine.frames,
        "drawn rival": isinstance(machine.rule, Hinge) and machine.units > 1,
        "spare classes": machine.rule.spare_classes,
        "behind a bus": machine.has_bus,
        f"target {machine.family}": machine.family,
        f"{machine.stream_bits}-bit streams": machine.stream_bits,
    }
    kinds = [machine.rule.NAME, f"bus {machine.bus}", *filter(has.get, has)]
    return kinds + [f"serial, {kind}" for kind in kinds if machine.serial]


def failures_among(numbers):
    """The two runs that `verify` makes of each. Returns the text of each failure."""
    jobs = {}
    for number in numbers:
        machine = random_machine(number)
        job = job_of(machine, *extreme_samples(machine), EPOCHS, None, machine.seed)
        jobs[number] = for_least_ports(job, has_rtl=False) if machine.minimal else job
    verdicts = dict(zip(jobs, verdicts_of(list(jobs.values())), strict=True))
    going_on = (n for n in jobs if verdicts[n].match and gets_phase(jobs[n].machine, "late states"))
    late = {n: job for n in going_on if (job := late_job(jobs[n], verdicts[n]))}
    verdicts |= zip(late, verdicts_of(list(late.values())), strict=True)
    return [explained(n, verdict.failure) for n, verdict in verdicts.items() if verdict.failure]


def explained(number, failure):
    """One core can spoil a simulation for the others, so `verify` is asked about it alone."""
    machine = random_machine(number)
    try:
        alone = verify(machine, *extreme_samples(machine), epochs=EPOCHS, seed=machine.seed).failure
    except Exception:
        alone = traceback.format_exc()
    return f"random_machine({number}): {machine}\n{failure}\nAlone: {alone or 'it matches'}\n"


def main():
    machines = [random_machine(number) for number in range(MACHINES)]
    kinds = Counter(kind for machine in machines for kind in kinds_of(machine))
    kinds["different"] = len(set(machines))
    print(", ".join(f"{kind}: {kinds[kind]:,}" for kind in LEAST))
    if too_few := [f"{kind} ({least:,})" for kind, least in LEAST.items() if kinds[kind] < least]:
        print(f"Too few have: {', '.join(too_few)}")
        return False
    batches = [([*range(first, first + TOGETHER)],) for first in range(0, MACHINES, TOGETHER)]
    found = run_all(failures_among, batches, has_failed=bool)
    failures = [failure for batch in found for failure in batch]
    print(*failures, f"{MACHINES:,} different machines, {len(failures)} mismatches", sep="\n")
    return not failures
