import gc
import os
import re
from dataclasses import replace
from importlib import import_module

import pytest
from hypothesis import HealthCheck, settings

from mark1_golden import MissingToolError
from mark1_sim.bench.job import job_of

pytest.register_assert_rewrite("proving")

os.environ["SCIPY_ARRAY_API"] = "1"  # or one of scikit-learn's estimator checks skips itself
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each simulation compiles mark1 again
os.environ["OMP_NUM_THREADS"] = "1"  # pytest's workers use every core already

SLOW = (
    *("fpga/", "sim/", "app/own/", "hdl/test_readable_verilog", "hdl/test_step"),
    *("app/test_bad_days", "app/test_broken_tools", "app/test_lab", "app/test_riscv"),
    *("app/test_tutorial", "app/design/test_rules", "app/design/test_streaming"),
    *("app/commands/test_board", "app/commands/test_device", "app/commands/test_generate"),
    *("app/commands/test_minimal", "app/commands/test_steps", "app/commands/test_tune"),
    *("app/analysis/test_advice", "app/analysis/test_boundary", "app/design/test_forget"),
)
"""These spend their time in outside tools or long runs, and `make quick` leaves them out."""

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def no_late_copy(monkeypatch):
    """Leaves out the second simulation, of a copy of the core that starts near its limits."""
    monkeypatch.setattr(import_module("mark1_sim.verify"), "late_job", lambda job, verdict: None)


@pytest.fixture
def only_training(monkeypatch, no_late_copy):
    """Leaves out the stress too, which takes seconds on a bus or a module with few ports."""
    module = import_module("mark1_sim.verify")
    monkeypatch.setattr(module, "job_of", lambda *given: replace(job_of(*given), rounds=0))


def pytest_itemcollected(item):
    if item.nodeid.removeprefix("tests/").startswith(SLOW):
        item.add_marker("slow")


def pytest_collection_finish():
    gc.freeze()  # or every full collection searches all the libraries that the tests import


def pytest_unconfigure():
    gc.unfreeze()  # or slang's bindings report a leak at exit


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Only these tools may be absent from a developer's machine, and none from CI's."""
    try:
        return (yield)
    except MissingToolError as error:
        if re.search("Verilator|GHDL|AVR", str(error)) and not os.environ.get("CI"):
            pytest.skip(str(error))
        raise
