"""Interruptions, runs at the same time, and awkward paths, through the real program."""

import errno
import fcntl
import json
import os
import signal
import subprocess
import sys
import time
from itertools import chain
from pathlib import Path
from unittest.mock import Mock

import pytest

import mark1
from mark1_sim.simulators import verilator
from mark1_tools import cache


@pytest.fixture
def start(tmp_path):
    """Starts mark1 with its temporary files and its cache under paths with spaces and accents."""
    places = {name: tmp_path / f"{name.lower()} déjà vu" for name in ("TMPDIR", "MARK1_CACHE")}
    places["TMPDIR"].mkdir()

    def run(*arguments):
        command = [sys.executable, "-m", "mark1", *arguments]
        environment = os.environ | {name: str(path) for name, path in places.items()}
        return subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE)

    # A shell has its background jobs ignore Ctrl-C, and they pass that on.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    run.temporary = places["TMPDIR"]
    yield run
    signal.signal(signal.SIGINT, inherited)


def working_in(folder):
    """The processes whose current folder is, or was, under this one."""
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        try:
            if str(link.readlink()).startswith(str(folder)):
                found.append(link)
        except OSError:
            continue
    return found


def assert_nothing_runs_in(folder):
    """A kill takes a moment to arrive, and only its own children can a run wait for."""
    for _ in range(500):
        if not working_in(folder):
            return
        time.sleep(0.02)
    pytest.fail(f"still running: {working_in(folder)}")


def wait_for(process, folder, pattern):
    # Not `glob`, which fails on a folder that goes while it looks.
    while not any(
        Path(name).match(pattern) for _, *names in os.walk(folder) for name in chain(*names)
    ):
        assert process.poll() is None
        time.sleep(0.02)


LONG = "verify xor --epochs 20000 --waves w.vcd --report r.html"


@pytest.mark.parametrize(
    ("line", "sign_of_work", "number"),
    [
        (LONG, "waves.dump", signal.SIGTERM),
        (LONG, "waves.dump", signal.SIGINT),
        (f"{LONG} --sim verilator", "cc*.s", signal.SIGINT),
        ("build and --board icebreaker --out board", "yosys-abc-*", signal.SIGINT),
        ("board xor --epochs 350 --port virtual", "port", signal.SIGINT),
    ],
)
def test_an_interruption_leaves_no_tool_and_no_file(start, tmp_path, line, sign_of_work, number):
    if "verilator" in line:
        verilator.require()
    process = start(*line.split())
    wait_for(process, start.temporary, sign_of_work)
    process.send_signal(number)
    process.communicate()
    assert process.returncode == 130
    assert_nothing_runs_in(start.temporary)
    assert list(start.temporary.iterdir()) == []
    assert [path.name for path in tmp_path.iterdir() if "déjà" not in path.name] == []


def test_even_a_killed_run_leaves_no_simulator(start):
    process = start("board", "xor", "--epochs", "350", "--port", "virtual")
    wait_for(process, start.temporary, "port")
    process.kill()
    process.communicate()
    assert_nothing_runs_in(start.temporary)


def test_a_full_disk_leaves_a_generated_folder_as_it_was(tmp_path, monkeypatch):
    mark1.generate("and", out=tmp_path)
    before = {path: path.read_text() for path in tmp_path.iterdir()}
    full = OSError(errno.ENOSPC, "No space left on device")
    monkeypatch.setattr(os, "fsync", Mock(side_effect=[None, None, full]))
    with pytest.raises(mark1.InputError, match=r"cannot write .*: No space left"):
        mark1.generate("watermelon", out=tmp_path)
    assert {path: path.read_text() for path in tmp_path.iterdir()} == before


def test_a_label_that_the_locale_lacks_is_spelled_out(start, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "latin-1")
    (tmp_path / "data.csv").write_text("a,y\n0,né\n1,是\n", encoding="utf-8")
    assert b"'n\xe9', '\\u662f'" in start("train", "data.csv").communicate()[0]


def test_runs_take_turns_at_compiling_a_tool(tmp_path):
    with (
        cache.one_at_a_time(tmp_path / "tool"),
        (tmp_path / "tool.lock").open() as other,
        pytest.raises(BlockingIOError),
    ):
        fcntl.flock(other, fcntl.LOCK_EX | fcntl.LOCK_NB)


@pytest.mark.signoff
def test_two_runs_at_once_share_a_cold_cache(start, tmp_path, monkeypatch):
    verilator.require()
    monkeypatch.setenv("CXXFLAGS", "-O0")  # each compiles all of Verilator's library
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
