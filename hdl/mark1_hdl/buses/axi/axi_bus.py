"""Connects the AXI ports to the core."""

from myhdl import always_comb, always_seq

from mark1_golden import Machine
from mark1_hdl.buses.axi.null_bytes import Packed, null_byte_filter
from mark1_hdl.buses.axi.packet_ends import OldestSample, packet_ends
from mark1_hdl.buses.axi.ports import AxiPorts
from mark1_hdl.buses.axi.stream_in import stream_in
from mark1_hdl.buses.axi.stream_out import stream_out
from mark1_hdl.buses.axi_lite.subordinate import axi_lite
from mark1_hdl.buses.peripheral import peripheral
from mark1_hdl.buses.register_file import RegisterAccess
from mark1_hdl.buses.sample_queue import Intake
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import Logic, bit, like
from mark1_hdl.ports import CorePorts


@module
def axi_bus(machine: Machine, io: AxiPorts, core: CorePorts) -> Logic:
    """The bus: AXI4-Stream for samples and results, and AXI4-Lite for the registers. Every output
    comes from a register.
    """
    intake, access = Intake(machine), RegisterAccess()
    oldest, full = OldestSample(), bit("too many samples await their results")
    packed, room = Packed(io.s_axis), bit("a transfer can be passed on")
    nearly_full, lasting_room = bit("`full` may rise in the next clock"), bit()
    intake.delayed = packed.delayed
    intake.earlier_data = like(intake.busy, intake.earlier_data.meaning)
    ahead = like(intake.busy, "the filter has a transfer that came before any command")

    @always_comb
    def admit() -> None:
        room.next = intake.room and not full
        lasting_room.next = intake.lasting_room and not nearly_full

    @always_seq(io.clk.posedge, io.rst)
    def keep_order() -> None:
        """`earlier_data` lasts a clock longer, until the queue has counted that transfer."""
        ahead.next = packed.delayed and (ahead or not intake.busy)
        intake.earlier_data.next = ahead or (packed.delayed and not intake.busy)

    return (
        admit,
        keep_order if machine.has_commands else [],
        null_byte_filter(io, room, lasting_room, packed),
        stream_in(machine, io, packed, intake),
        packet_ends(machine, io, core.rst, intake.due, packed.last, oldest, full, nearly_full),
        stream_out(machine, io, core, oldest),
        axi_lite(io, io.s_axil, access),
        peripheral(machine, io, core, intake, access),
        probes(io=io, core=core, oldest=oldest, full=full, packed=packed, room=room),
    )
