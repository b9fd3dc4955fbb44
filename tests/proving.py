"""Runs proofs for the tests, and plants faults in Verilog for a proof to find."""

import re
from collections.abc import Callable
from typing import NamedTuple

from mark1_fpga.formal import Outcome, findings
from mark1_golden import Machine

PATIENCE = 3600
"""Seconds for each property: so many that a busy computer gives the same outcome."""


def outcomes(core, only=None):
    """By name, for each property that applies."""
    found = findings(core, PATIENCE, only=only)
    return {f.name: f.outcome for f in found if f.outcome is not Outcome.NOT_APPLICABLE}


def assert_proved(core, *names):
    found = findings(core, PATIENCE, only=names)
    assert {f.name: (f.outcome, f.detail) for f in found} == dict.fromkeys(names, ("proved", ""))


def planted(pattern, replacement):
    def edit(original):
        verilog, count = re.subn(pattern, replacement, original)
        assert count, f"nothing to plant {pattern} in"
        return verilog

    return edit


class Fault(NamedTuple):
    """An edit of a core's Verilog, and the property and assertion that must then fail."""

    core: Machine
    property: str
    pattern: str
    replacement: str | Callable
    assertion: str
    """A regular expression for a part of its name."""

    def assert_found(self):
        assert not re.search(self.assertion, ""), "any assertion's name would pass"
        edit = planted(self.pattern, self.replacement)
        (found,) = findings(self.core, PATIENCE, only=[self.property], edit=edit)
        assert found.outcome is Outcome.FAILED
        broken = re.fullmatch(r"(\w+) is false in clock \d+", found.detail)
        assert broken, found.detail
        assert re.search(self.assertion, broken[1])
