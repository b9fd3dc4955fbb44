"""The lab's page and notebook do what they say."""

import re
import shutil
from pathlib import Path

import nbformat
from nbclient import NotebookClient

import mark1

ROOT = Path(__file__).parents[2]


def test_every_command_of_the_page_prints_what_is_shown(cli):
    page = (ROOT / "docs" / "lab.md").read_text()
    Path("melon.csv").write_text(re.search(r"```csv\n(.*?)```", page, re.DOTALL)[1])
    shutil.copytree(ROOT / "examples", "examples")
    commands = re.findall(r"^\$ mark1 (.*)\n((?:[^$`].*\n)*)", page, re.MULTILINE)
    assert {line.split()[0] for line, _ in commands} == {"train", "verify", "generate"}
    for line, shown in commands:
        printed = cli(line, code=int("slip.v" in line)).output.splitlines()
        assert [row for row in shown.splitlines() if row not in [*printed, "..."]] == []
    core = Path("core/mark1.v").read_text()
    assert all(f"module {name} (" in core for name in re.findall(r"\| `(mark1\w*)`", page))
    skeleton = " ".join(Path("mine.v").read_text().split())
    assert all(port in skeleton for port in re.findall(r"\| `((?:in|out)put .*?)`", page))


def test_the_readme_shows_what_the_demo_prints(cli):
    page = (ROOT / "README.md").read_text()
    shown = re.search(r"^\$ mark1 verify watermelon\n(.*?)```", page, re.MULTILINE | re.DOTALL)[1]
    assert set(shown.splitlines()) <= {*cli("verify watermelon").output.splitlines(), "..."}


def test_one_word_mends_the_slip(tmp_path):
    text = (ROOT / "examples" / "slip.v").read_text()
    (tmp_path / "mended.v").write_text(text.replace("wire [7:0]", "wire signed [7:0]"))
    assert mark1.verify("watermelon", rtl=tmp_path / "mended.v").match


def test_the_notebook_runs_and_shows_its_results_as_html():
    notebook = nbformat.read(ROOT / "examples" / "lab.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": ROOT / "examples"}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    for words in "Step by step", "update by update", "never converges", "by hand", "is unsigned":
        assert words in shown
    assert shown.count("DOES NOT MATCH") == 2  # the reader's empty module, and the slip


def test_only_a_small_scaled_table_is_told_the_way_back():
    def summary(data, **options):
        return dict(mark1.train(data, epochs=1, **options).summary())

    assert "--scale none" in summary(([[1, 2], [3, 1]], [0, 1]))["by hand"]
    for data, options in [("watermelon", {}), ("watermelon", {"scale": "standard"}), ("iris", {})]:
        assert summary(data, **options).get("by hand") is None
