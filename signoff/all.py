"""Runs every sign-off check, or those that are named. Exits 1 if any falls short."""

import os
import sys
import time
import traceback
from importlib import import_module
from pathlib import Path

from tasks import SOURCES

TESTS = Path(__file__).parents[1] / "tests"
sys.path += [str(TESTS), str(TESTS / "sim" / "buses")]


def passes(name):
    print(f"\n## {name}\n", flush=True)
    began, cpu = time.monotonic(), _cpu_seconds()
    try:
        has_passed = import_module(name).main()
    except Exception:  # The other parts may still have something to say.
        traceback.print_exc()
        has_passed = False
    minutes, cpu_minutes = (time.monotonic() - began) / 60, (_cpu_seconds() - cpu) / 60
    print(f"\n{name} took {minutes:.1f} minutes, and {cpu_minutes:.1f} of CPU time", flush=True)
    return has_passed


def _cpu_seconds():
    used = os.times()
    return used.user + used.system + used.children_user + used.children_system


if __name__ == "__main__":
    names = sys.argv[1:] or list(SOURCES)
    if unknown := [name for name in names if name not in SOURCES]:
        sys.exit(f"There is no part called {unknown[0]}. The parts are {', '.join(SOURCES)}.")
    short = [name for name in names if not passes(name)]
    sys.exit(f"Short of the mark: {', '.join(short)}" if short else 0)
