"""No bus: the top module has the core's own valid/ready ports."""

from mark1_hdl.buses.bus import Bus
from mark1_hdl.ports import CorePorts

BUS = Bus(
    title="no",
    ports=CorePorts,
    circuit=None,
    registers=lambda machine: [],
    sample_layout=lambda machine: None,
    result_size=lambda machine: 0,
    longest_wait=lambda machine: 0,
    facts=lambda machine: {},
    data_sheet="",
    link="player",
    plain_bench="none",
    slowdown=1,
    properties=(),
)
