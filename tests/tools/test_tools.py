import os
import sys

import pytest

from mark1_tools import cache
from mark1_tools.process import OutOfTimeError, run


def test_the_cache_keeps_the_latest_builds_and_nothing_else_is_touched(tmp_path, monkeypatch):
    monkeypatch.setenv("MARK1_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "KEPT", 2)
    built, fetched = tmp_path / "built", tmp_path / "fetched"
    for age, text in enumerate("abc"):
        built.write_text(text)
        cache.store((text,), built)
        os.utime(cache._entry((text,)), (age, age))
    assert not cache.fetch(("a",), fetched)
    assert cache.fetch(("b",), fetched)
    assert (fetched.read_text(), built.read_text()) == ("b", "c")


def test_an_interrupt_ends_the_program(tmp_path):
    pid = tmp_path / "pid"

    def interrupt_once_started():
        if pid.exists() and pid.read_text():
            raise KeyboardInterrupt

    code = (
        "import os, pathlib, time; pathlib.Path('pid').write_text(str(os.getpid())); time.sleep(99)"
    )
    with pytest.raises(KeyboardInterrupt):
        run([sys.executable, "-c", code], tmp_path, watch=interrupt_once_started)
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid.read_text()), 0)


def test_a_program_is_stopped_when_its_time_is_up(tmp_path):
    with pytest.raises(OutOfTimeError):
        run(["sleep", "99"], tmp_path, seconds=0.05)


def test_training_needs_nothing_that_windows_lacks(tmp_path):
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['fcntl', 'termios', 'pwd', 'resource']));"
        "import os, signal; del os.killpg, signal.SIGHUP, signal.SIGKILL;"
        "from mark1.cli import main; main(['train', 'and'])"
    )
    finished = run([sys.executable, "-c", code], tmp_path)
    assert finished.ok, finished.output
