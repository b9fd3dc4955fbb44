"""The FPGA families, one to a folder. Each is described here and nowhere else."""

from mark1_golden import Machine
from mark1_hdl.families.ecp5 import ECP5
from mark1_hdl.families.family import Cells
from mark1_hdl.families.ice40 import ICE40, ULTRA_PLUS

PORTABLE = Cells()
FAMILIES = {"ecp5": ECP5, "ice40": ICE40, "ice40-ultraplus": ULTRA_PLUS}


def family_of(machine: Machine) -> Cells:
    return FAMILIES[machine.family].cells if machine.family else PORTABLE
