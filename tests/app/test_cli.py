import os
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

import mark1
from mark1.cli import main
from mark1.data import ReadOptions
from mark1.design.options import MachineOptions


@pytest.mark.parametrize("command", ["train", "verify", "size", "generate"])
def test_help_describes_every_option(cli, command):
    text = cli(f"{command} --help").stdout
    for field in (*fields(MachineOptions), *fields(ReadOptions)):
        assert f"--{field.name.replace('_', '-')}" in text
    assert "The learning rule." in text


@pytest.mark.parametrize("name", main.commands)
def test_help_lists_the_everyday_options_first_and_each_option_once(cli, name):
    command, text = main.commands[name], cli(f"{name} --help").stdout
    flags = {each.name: each.opts[0] for each in command.params if each.opts[0].startswith("--")}
    everyday = [flags[each] for each in command.everyday.split()]
    listed = re.findall(r"^  (--[\w-]+)", text.partition("Everyday options:")[2], re.MULTILINE)
    assert len(everyday) <= 12
    assert listed[: len(everyday)] == everyday
    assert sorted(listed) == sorted(flags.values())


@pytest.mark.parametrize("line", ["--help", "train xor", "train watermelon --json"])
def test_small_jobs_import_nothing_heavy(line):
    command = [sys.executable, "-X", "importtime", "-m", "mark1", *line.split()]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {entry.split("|")[-1].strip().split(".")[0] for entry in log.splitlines()}
    assert "numpy" in imported
    assert not imported & {"numba", "sklearn", "scipy", "myhdl", "cocotb"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train and --rate nan", "--rate must be a number"),
        ("train and --rate 0", "--rate must be a number"),
        ("train and --margin inf", "--margin must be a number"),
        ("train and --epochs 0", "--epochs must be a whole number"),
        ("train and --weight-bits 99999999999", "--weight-bits must be"),
        ("train and --init 1,nan,0", "finite"),
        ("train and --init 1,2", "needs 3 numbers"),
        ("train and --init one", "--init must be"),
        ("train and --init 500,0,0 --weight-bits 4", "does not fit"),
        ("train watermelon --input-bits 40 --weight-bits 40", "too wide"),
        ("train and --out missing/model.json", "cannot write"),
        ("train and --out .", "is a folder"),
        ("train and --out same --report same", "two outputs"),
        ("train absent.csv", "absent.csv"),
        ("train ''", "name of the data is empty"),
        ("verify and --rtl absent.v", "no such file"),
        ("generate --out core", "give DATA, --model, --inputs"),
        ("generate and --inputs 2 --out core", "cannot go with"),
        ("generate --inputs 2 --frozen --out core", "needs weights"),
        ("generate --inputs 2 --label y --out core", "--label needs DATA"),
        ("generate and --name ../up --out core", "name"),
        ("size and --tolerance 2", "--tolerance"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(cli, line, message):
    result = cli(line, code=2)
    assert message in result.stderr
    assert not result.stdout
    assert not list(Path().iterdir())


@pytest.mark.parametrize("options", [{"epochs": 1.5}, {"rate": True}, {"frozen": 1}, {"epoch": 1}])
def test_python_keywords_are_checked_too(options):
    with pytest.raises(mark1.InputError, match=next(iter(options))):
        mark1.train("and", **options)


def test_an_input_is_never_overwritten(cli):
    Path("data.csv").write_text("0,0\n1,1\n")
    Path("link.csv").symlink_to("data.csv")
    assert "reads it" in cli("train data.csv --out link.csv", code=2).stderr
    assert Path("data.csv").read_text() == "0,0\n1,1\n"


def test_ctrl_c_while_writing_keeps_the_old_file(cli, monkeypatch):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    Path("model.json").write_text("old")
    monkeypatch.setattr(os, "fsync", interrupt)
    cli("train and --out model.json", code=130)
    assert [path.read_text() for path in Path().iterdir()] == ["old"]


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "mark1", "train", "and"]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_names_cannot_drive_the_terminal(cli):
    Path("data.csv").write_text("a\x1b[2Jb,y\n0,no\n1,yes\n")
    assert "a\\x1b[2Jb" in cli("train data.csv").stdout


@pytest.mark.parametrize(
    ("terminal", "delay", "shown"), [(True, 0, True), (True, 60, False), (False, 0, False)]
)
def test_only_long_work_on_a_terminal_shows_progress(monkeypatch, capsys, terminal, delay, shown):
    monkeypatch.setattr("mark1.common.progress.DELAY", delay)
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    with mark1.progress_bars():
        mark1.train("watermelon")
    assert bool(capsys.readouterr().err) == shown
