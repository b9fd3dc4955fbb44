"""What is claimed of the core itself, by the kind of its datapath.

A new datapath is a file here, whose function yields `claims.about` for each claim, and a line in
`DATAPATHS`. Its templates get its block as `core`.
"""

from collections.abc import Iterator

from mark1_fpga.formal.claims import Property
from mark1_fpga.formal.datapaths.fast import fast_properties
from mark1_fpga.formal.datapaths.minimal import minimal_properties
from mark1_fpga.formal.datapaths.serial import serial_properties
from mark1_golden import Machine
from mark1_hdl.rules import circuit_of

DATAPATHS = {"minimal_datapath": minimal_properties, "serial_datapath": serial_properties}
"""By the name of the block. All the others are built from the tuned blocks and their pipelines."""


def core_properties(machine: Machine) -> Iterator[Property]:
    return DATAPATHS.get(circuit_of(machine).datapath_name, fast_properties)(machine)
