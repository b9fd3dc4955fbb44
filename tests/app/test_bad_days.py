"""Interruptions, runs at the same time, and awkward paths, through the real program."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import mark1
from mark1_sim.simulators import verilator


@pytest.fixture
def start(tmp_path):
    """Starts mark1 with its temporary files and its cache under paths with spaces and accents."""
    places = {name: tmp_path / f"{name.lower()} déjà vu" for name in ("TMPDIR", "MARK1_CACHE")}
    places["TMPDIR"].mkdir()

    def run(*arguments):
        command = [sys.executable, "-m", "mark1", *arguments]
        environment = os.environ | {name: str(path) for name, path in places.items()}
        return subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE)

    run.temporary = places["TMPDIR"]
    return run


def working_in(folder):
    """The processes whose current folder is, or was, under this one."""
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        try:
            found += [link] * str(link.readlink()).startswith(str(folder))
        except OSError:
            continue
    return found


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_an_interruption_leaves_no_simulator_and_no_file(start, tmp_path, number):
    # A shell has its background jobs ignore Ctrl-C, and they pass that on.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = start("verify", "xor", "--epochs", "20000", "--waves", "w.vcd", "--report", "r.html")
    signal.signal(signal.SIGINT, inherited)
    while not any(start.temporary.glob("*/waves.dump")):
        assert process.poll() is None
        time.sleep(0.02)
    process.send_signal(number)
    process.communicate()
    assert process.returncode == 130
    assert working_in(start.temporary) == []
    assert [path.name for path in tmp_path.rglob("*")] == [start.temporary.name]


def test_two_runs_at_once_share_a_cold_cache(start, tmp_path):
    verilator.require()
    (tmp_path / "pastèque 1.csv").write_text("a,b,y\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n")
    command = "verify", "pastèque 1.csv", "--scale", "none", "--sim", "verilator", "--json"
    for process in [start(*command), start(*command)]:
        assert json.loads(process.communicate()[0])["weights"] == [[2, 1]]


def test_a_core_too_large_to_build_is_refused_at_once(tmp_path):
    with pytest.raises(mark1.InputError, match="1,048,576 weights"):
        mark1.generate(inputs=16384, classes=256, out=tmp_path / "core")
    assert not (tmp_path / "core").exists()


def test_the_netlist_learns_watermelon():
    result = mark1.verify("watermelon", netlist=True)
    assert (result.match, result.weights, result.bias) == (True, [[15, -148]], [-8])
