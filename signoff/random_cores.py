"""Thousands of machines drawn at random, each one's Verilog against the model."""

from hypothesis import HealthCheck, Phase, given, seed, settings

from mark1_sim import verify
from random_machines import extreme_samples, machines
from tasks import run_all

BATCHES, EACH = 84, 25


def batch(number):
    """A failure's text, or None, by the machine's description."""
    outcomes = {}

    @seed(1000 + number)
    @settings(
        max_examples=EACH, phases=[Phase.generate], database=None, deadline=None,
        suppress_health_check=list(HealthCheck),
    )  # fmt: skip
    @given(machines())
    def check(machine):
        verdict = verify(machine, *extreme_samples(machine), epochs=3, seed=machine.seed)
        outcomes[repr((machine, machine.conditioning, bool(machine.init)))] = verdict.failure

    check()
    return outcomes


def main():
    outcomes = {
        k: v for found in run_all(batch, [(n,) for n in range(BATCHES)]) for k, v in found.items()
    }
    failures = {machine: failure for machine, failure in outcomes.items() if failure}
    for machine, failure in failures.items():
        print(f"{machine}\n{failure}\n")
    print(f"{len(outcomes):,} different machines, {len(failures)} mismatches")
    return len(outcomes) >= 2000 and not failures
