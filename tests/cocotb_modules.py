"""What a cocotb module must report as passed, since a run in which nothing ran also ends well."""

import re
from importlib.util import find_spec
from pathlib import Path


def names_of_tests(module):
    names = re.findall(
        r"@cocotb.test.*\nasync def (\w+)", Path(find_spec(module).origin).read_text()
    )
    assert names
    return set(names)
