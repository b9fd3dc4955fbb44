"""Would our benches notice a fault? Each of a core's mutants is caught, equivalent or missed.

A mutant is caught only if a bench fails on it in a run that the true core passes. The rest are
held against the true core by ABC, which proves most of them to be no fault at all.
"""

from collections import Counter

from benches import runs_of
from cores import CORES
from equivalence import equivalent
from forking import Simulation
from mark1_tools.scratch import scratch_folder
from mutated import mutated
from replay import differences
from tasks import run_all

OUTCOMES = "caught", "equivalent", "missed"


def fates(name):
    """Each mutant's place and outcome."""
    with scratch_folder() as folder:
        netlist, runs = mutated(CORES[name], folder), runs_of(name)
        simulation = Simulation(name, netlist.verilog, runs, folder)
        seen = {run: differences(netlist, log) for run, log in simulation.logs().items()}

        def promising(mutant):
            """The runs in which its outputs differ, the soonest first."""
            soonest = {run: d.clocks[mutant] for run, d in seen.items() if mutant in d.clocks}
            return sorted(soonest, key=soonest.get)

        def outcome(mutant, failure):
            if failure:
                return "caught"
            words = (pair for d in seen.values() for pair in d.latches.items())
            apart = {latch for latch, word in words if word >> mutant & 1}
            is_same = not promising(mutant) and equivalent(netlist, mutant, apart, folder)
            return "equivalent" if is_same else "missed"

        failures = simulation.first_failures({n: promising(n) for n in netlist.switches})
        return [(place, outcome(n, failures.get(n))) for n, place in netlist.places.items()]


def main():
    found = dict(zip(CORES, run_all(fates, [(name,) for name in CORES]), strict=True))
    tallies = {name: Counter(outcome for _, outcome in found[name]) for name in CORES}
    total = tallies["all"] = sum(tallies.values(), Counter())
    print("| core | caught | equivalent | missed |\n|---|--:|--:|--:|")
    for name, tally in tallies.items():
        print(f"| {name} | {' | '.join(str(tally[outcome]) for outcome in OUTCOMES)} |")
    for name in CORES:
        for place, outcome in found[name]:
            if outcome == "missed":
                print(f"missed in {name}: {place}")
    share = total["caught"] / (total["caught"] + total["missed"])
    print(f"{total.total():,} mutants; {share:.2%} of those not proved equivalent were caught")
    return total.total() >= 1000 and share >= 0.99
