"""Runs every sign-off check, or those that are named. Exits 1 if any falls short."""

import sys
from importlib import import_module
from pathlib import Path

from tasks import SOURCES

TESTS = Path(__file__).parents[1] / "tests"
sys.path += [str(TESTS), str(TESTS / "sim" / "buses")]

if __name__ == "__main__":
    short = []
    for name in sys.argv[1:] or SOURCES:
        print(f"\n## {name}\n", flush=True)
        if not import_module(name).main():
            short.append(name)
    sys.exit(f"Short of the mark: {', '.join(short)}" if short else 0)
