"""Connects register accesses to the core, for a bus whose samples go through registers too."""

from copy import copy

from myhdl import block

from mark1_golden import Machine
from mark1_hdl.buses.mapped.result_port import Latest, result_port
from mark1_hdl.buses.mapped.sample_port import Progress, sample_port
from mark1_hdl.buses.peripheral import BusPorts, peripheral
from mark1_hdl.buses.register_file import RegisterAccess
from mark1_hdl.buses.sample_queue import Intake
from mark1_hdl.parts.signals import Logic, like
from mark1_hdl.ports import CorePorts


@block
def mapped_peripheral(
    machine: Machine, io: BusPorts, core: CorePorts, host: RegisterAccess
) -> Logic:
    intake, progress, latest = Intake(machine), Progress(), Latest(machine, core)
    access = copy(host)
    access.start, access.done = like(host.start), like(host.done)
    return (
        sample_port(machine, core, host, access.start, access.done, intake, progress),
        result_port(machine, core, intake.commit, progress, latest),
        peripheral(machine, io, core, intake, access, latest),
    )
