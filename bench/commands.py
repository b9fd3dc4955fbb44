"""Whole commands, from start to exit, on small and large inputs."""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np

from figures import cells, heading

COMMANDS = [
    "--help",
    "train watermelon",
    "verify watermelon",
    "verify iris",
    "verify digits --epochs 3 --sim verilator",
    "generate --inputs 784 --classes 10 --out core",
    "generate digits --frozen --out core",
    "train large.csv --epochs 10",
]


def write_large(path, rows=1_000_000, columns=32):
    random = np.random.default_rng(0)
    normal = random.normal(size=columns)
    with open(path, "w") as file:  # noqa: PTH123
        for _ in range(rows // 10_000):
            features = random.normal(size=(10_000, columns))
            labels = features @ normal + random.normal(size=10_000) > 0
            np.savetxt(file, np.column_stack([features, labels]), "%.6g", ",")


def main():
    heading("command (large.csv is 1,000,000 x 32)", "seconds", "peak MB")
    with tempfile.TemporaryDirectory() as folder:
        write_large(f"{folder}/large.csv")
        for command in COMMANDS:
            start, quiet = time.perf_counter(), subprocess.DEVNULL
            arguments = [sys.executable, "-m", "mark1", *command.split()]
            process = subprocess.Popen(arguments, cwd=folder, stdout=quiet, stderr=quiet)
            _, status, usage = os.wait4(process.pid, 0)
            assert status == 0, command
            seconds = time.perf_counter() - start
            print(
                cells(f"`mark1 {command}`", f"{seconds:.2f}", usage.ru_maxrss // 1024), flush=True
            )


if __name__ == "__main__":
    main()
