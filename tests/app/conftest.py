import json

import pytest
from click.testing import CliRunner

from mark1.cli import main


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command line in an empty folder, and demands its exit code."""
    monkeypatch.chdir(tmp_path)

    def run(line, code=0):
        result = CliRunner().invoke(main, line, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run


@pytest.fixture
def cli_json(cli):
    return lambda line, code=0: json.loads(cli(f"{line} --json", code).stdout)
