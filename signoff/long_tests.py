"""The tests that are marked `signoff`, which `make test` leaves out."""

import os
import subprocess
import sys
from collections import Counter
from hashlib import sha256

from tasks import ROOT, run_all


def _pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-m", "signoff", *arguments]
    environment = os.environ | {"CI": "true"}  # so that a missing tool skips no test
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def failure_of(file, digest):
    """The file's `digest` is only for the key under which the result is kept."""
    ran = _pytest(file)
    return f"{ran.stdout}{ran.stderr}exit code {ran.returncode}" if ran.returncode else None


def main():
    listing = _pytest("--collect-only")
    if listing.returncode:
        print(listing.stdout, listing.stderr)
        return False
    counts = Counter(line.split("::")[0] for line in listing.stdout.splitlines() if "::" in line)
    files = [(file, sha256((ROOT / file).read_bytes()).hexdigest()) for file in counts]
    failures = run_all(failure_of, files, has_failed=bool)
    for (file, count), failure in zip(counts.items(), failures, strict=True):
        print(f"{file}: {failure or f'{count} passed'}")
    return bool(counts) and not any(failures)
