from pathlib import Path

import pytest

VERILOG = Path(__file__).parent / "verilog"


@pytest.fixture
def module(tmp_path):
    """Copies one of the sample files, with each `old, new` pair of texts replaced."""

    def copy(name, *edits):
        text = (VERILOG / name).read_text()
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return copy


@pytest.fixture
def narrow(module):
    """The same for weights of 11 bits, which reach their limits in a few hundred samples."""
    return lambda name, *edits: module(name, "32767", "1023", "32768", "1024", *edits)


@pytest.fixture
def streams(module):
    """The files of the SystemVerilog module, with edits to its neuron."""
    module("widths.svh")
    return lambda *edits: [module("streams.sv"), module("neuron.sv", *edits)]
