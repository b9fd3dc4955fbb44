import pytest

from mark1_fpga.flow.synthesis import packed_area
from mark1_hdl import to_verilog, top_ports


@pytest.fixture
def area_of():
    return lambda core, part: packed_area(to_verilog(core), "mark1", top_ports(core), part)
