"""Runs the benchmarks, each in a process of its own, and writes their tables into the manual.

A script prints Markdown tables. Each replaces the table in the manual that has the same heading.
The others are detail, and are only printed.
"""

import argparse
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

HERE = Path(__file__).resolve().parent
PAGES = [HERE.parent / "README.md", *sorted(HERE.parent.glob("docs/*.md"))]
PAGES_OF_FIGURES = [page for page in PAGES if page.stem in ("accuracy", "performance")]
TABLE = re.compile(r"^(\|.*\n)(?:\|.*\n)+", re.MULTILINE)

TIMED = ["model", "simulation", "commands", "functions", "signals"]
"""These measure time, so each has the computer to itself."""
UNTIMED = ["throughput", "fashion", "learning", "parts", "frozen", "delay", "balance", "rules"]
UNTIMED += ["firmware", "field", "drift", "calibration", "tables", "serial_cores", "frames"]
"""These run side by side, the longest first."""


def run(name, arguments):
    """What the script printed, whether it succeeded, and its CPU seconds."""
    command = [sys.executable, HERE / f"{name}.py", *arguments]
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"} if name in UNTIMED else {}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | threads
    ) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    return printed, status == 0, usage.ru_utime + usage.ru_stime


def publish(printed, pages=PAGES):
    """Returns the headings of the printed tables."""
    tables = {table[1]: table[0] for table in TABLE.finditer(printed)}
    for page in pages:
        text = page.read_text()
        page.write_text(TABLE.sub(lambda table: tables.get(table[1], table[0]), text))
    return set(tables)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(UNTIMED + TIMED)}; default: all")
    parser.add_argument("--gas", nargs=2, default=[], metavar="CSV", help="the files of drift.py")
    parser.add_argument("--people", nargs=1, default=[], metavar="CSV", help="of calibration.py")
    parser.add_argument("--signals", nargs=4, default=[], metavar="PATH", help="of signals.py")
    options = parser.parse_args()
    files = {"drift": options.gas, "calibration": options.people}
    files |= {"signals": options.signals, "frames": options.signals[::2]}
    if unknown := set(options.names) - {*TIMED, *UNTIMED}:
        parser.error(f"there is no benchmark called {', '.join(sorted(unknown))}")

    faults, measured = [], set()
    for group, workers in (UNTIMED, os.cpu_count()), (TIMED, 1):
        with ThreadPoolExecutor(workers) as pool:
            running = {
                pool.submit(run, name, files.get(name, [])): name
                for name in group
                if name in options.names or not options.names
            }
            for future in as_completed(running):
                name, (printed, succeeded, seconds) = running[future], future.result()
                print(f"\n## {name}: {seconds:.0f} CPU seconds\n\n{printed}", end="", flush=True)
                if succeeded:
                    measured |= publish(printed)
                else:
                    faults.append(f"{name} failed, so its tables were left as they were.")
    if not options.names:
        for page in PAGES_OF_FIGURES:
            for heading in set(TABLE.findall(page.read_text())) - measured:
                print(f"{page.name} has a table that was not measured: {heading.strip()}")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
