"""Runs tasks in parallel, and keeps each one's result so that a stopped run can go on."""

import hashlib
import json
import os
import sys
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

from tqdm import tqdm

from mark1_tools.process import run

ROOT = Path(__file__).parents[1]
SHARED = [f"{folder}/**/*" for folder in ("driver", "golden", "hdl", "sim", "tools")]
SHARED += ["signoff/tasks.py", "tests/*machines.py"]
OF_THE_CORES = ["signoff/*", "tests/cocotb_modules.py", "tests/sim/buses/*_bench.py"]
OF_THE_CORES += ["fpga/*/*.py", "fpga/*/flow/**/*"]
SOURCES = {
    "covered": OF_THE_CORES,
    "gates": OF_THE_CORES,
    "random_cores": ["signoff/random_cores.py", "signoff/shared_*"],
    "long_life": ["signoff/*life*", "signoff/drifting.py", "app/**/*", "fpga/**/*"],
    "proofs": [*OF_THE_CORES, "fpga/**/*"],
    "mutants": OF_THE_CORES,
    "long_tests": [
        "signoff/long_tests.py",
        *(f"{folder}/**/*" for folder in ("app", "docs", "examples", "fpga", "tests")),
    ],
}
"""The parts, and what each one's results depend on beside `SHARED`. Those come first that are
quick, or likely to find a fault in the circuit, since mending one voids every result."""
TOOLS = [["iverilog", "-V"], ["verilator", "--version"]]


@cache
def results_folder(part):
    """Named after the sources and the tools, so no result outlives what gave it."""
    found = {path for pattern in SHARED + SOURCES[part] for path in ROOT.glob(pattern)}
    found -= set(ROOT.glob("tests/**/test_*.py"))  # Each of these voids only its own result.
    files = sorted(path for path in found if path.is_file() and "__pycache__" not in path.parts)
    ingredients = (
        [(str(path.relative_to(ROOT)), path.read_bytes()) for path in files],
        sorted(f"{package.name} {package.version}" for package in distributions()),
        [sys.version, *(run(tool, ROOT).output for tool in TOOLS)],
    )
    digest = hashlib.sha256(repr(ingredients).encode()).hexdigest()
    folder = ROOT / ".signoff" / digest[:12]
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def run_all(function, arguments, has_failed=lambda result: False):
    """`function(*each)` for each tuple, in order. Arguments and results must suit JSON.

    A result that `has_failed` is shown at once, so that a long run can be stopped.
    """
    title = f"{function.__module__}.{function.__name__}"
    log = results_folder(function.__module__) / f"{title}.jsonl"
    log.touch()
    # A line that an interruption cut short has no end, and is done again.
    lines = log.read_text().split("\n")[:-1]
    log.write_text("".join(f"{line}\n" for line in lines))
    done = dict(map(json.loads, lines))
    keys = {json.dumps(each): each for each in arguments}
    pool = ProcessPoolExecutor(int(os.environ.get("JOBS", os.cpu_count())))
    try:
        futures = {
            pool.submit(function, *each): key for key, each in keys.items() if key not in done
        }
        with log.open("a", buffering=1) as file:
            for future in tqdm(
                as_completed(futures), title, len(futures), leave=False, disable=None
            ):
                done[futures[future]] = future.result()
                print(json.dumps([futures[future], future.result()]), file=file)
                if has_failed(future.result()):
                    tqdm.write(f"A task has failed: {future.result()}", sys.stderr)
    finally:
        pool.shutdown(cancel_futures=True)
    return [done[key] for key in keys]
