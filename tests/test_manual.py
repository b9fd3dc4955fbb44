"""The manual's links lead somewhere, and `make bench` can rewrite its tables."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_every_link_resolves(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (path or page.name)
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_a_printed_table_replaces_only_the_one_with_its_heading(tmp_path):
    publish = runpy.run_path(ROOT / "bench" / "all.py")["publish"]
    page, other = tmp_path / "page.md", "Text.\n\n| b |\n|---|\n| 1 |\n"
    page.write_text(f"| a |\n|---|\n| 1 |\n| 2 |\n\n{other}")
    assert publish("\n| a |\n|---|\n| 3 |\n\n| c |\n|---|\n| 4 |\n", [page]) == {
        "| a |\n",
        "| c |\n",
    }
    assert page.read_text() == f"| a |\n|---|\n| 3 |\n\n{other}"
