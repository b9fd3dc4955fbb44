"""Samples checked per second: our bench on Icarus and Verilator, against an edge-by-edge bench."""

import pickle
import tempfile
from pathlib import Path

import workload
from figures import cells, heading
from mark1_hdl import to_verilog
from mark1_sim.bench.job import job_of
from mark1_sim.links import TOP, player
from mark1_sim.simulators import icarus, verilator
from mark1_sim.simulators.cocotb_run import run_tests


def checked_per_second(simulator, bench, machine, count):
    top = TOP if bench == "ours" else "mark1"
    inputs, labels = workload.samples(machine, count, updating=0.05)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "core.v").write_text(to_verilog(machine))
        (folder / "player.v").write_text(player.harness(machine, "mark1"))
        (folder / "job").write_bytes(pickle.dumps(job_of(machine, inputs, labels, 1, None, 0)))
        command = simulator.build(["player.v", "core.v"], top, folder)
        outcome = run_tests([*command, f"+{bench}"], top, "edge_bench", folder)
        assert outcome.passed == {"time_training"}, outcome.process.tail(40)
        return count / float((folder / "seconds").read_text())


def main():
    benches = "plain edge bench", "tuned edge bench", "ours, Icarus", "ours, Verilator"
    heading("core", *benches)
    rows = {}
    for title, machine, count in [
        ("16 inputs", workload.machine(), 40_000),
        ("2 inputs", workload.machine(2), 40_000),
        ("64 inputs", workload.machine(64), 8000),
        ("784 inputs", workload.machine(784), 700),
        ("64 inputs, 10 classes", workload.machine(64, classes=10), 300),
    ]:
        plain, tuned = (checked_per_second(icarus, b, machine, count) for b in ("plain", "tuned"))
        ours = [
            checked_per_second(icarus, "ours", machine, count),
            checked_per_second(verilator, "ours", machine, 20 * count),
        ]
        texts = (f"{speed:,.0f} ({speed / plain:.1f}x, {speed / tuned:.1f}x)" for speed in ours)
        rows[title] = round(plain), round(tuned), *texts
        print(cells(title, *rows[title]), flush=True)

    heading(*benches, left=0)
    print(cells(*rows["16 inputs"]))


if __name__ == "__main__":
    main()
