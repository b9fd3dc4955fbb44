"""Gives results to AXI4-Stream."""

from myhdl import always, always_comb, always_seq

from mark1_golden import Machine
from mark1_hdl.buses.axi.packet_ends import OldestSample
from mark1_hdl.buses.axi.ports import AxiPorts, result_bits, result_size
from mark1_hdl.buses.layout import padded_bits, result_bytes
from mark1_hdl.buses.peripheral import result_in_bytes
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.select import choose
from mark1_hdl.parts.signals import Logic, below, bit, like, word
from mark1_hdl.parts.wiring import pack, unpack, wire
from mark1_hdl.ports import CorePorts


@module
def stream_out(machine: Machine, io: AxiPorts, core: CorePorts, oldest: OldestSample) -> Logic:
    """Gives results to AXI4-Stream through a skid buffer, so that TREADY never reaches the core.

    A result also waits in the spare register until its TLAST is known. Only `rst` empties the
    buffer: its results stay there through the RESET register's reset.

    spare_free: the spare register is empty
    output_free: the output register can take a result
    """
    stream, bits = io.m_axis, len(io.m_axis.tdata)
    answer, gap = word(8 * result_bytes(machine)), word(padded_bits(machine.result_format))
    result, padded = word(result_bits(machine)), word(8 * result_size(machine))
    spare, offered = like(result, "a result that has to wait"), like(result, "the output register")
    parts = [word(bits) for _ in range(len(padded) // bits)]
    part = below(len(parts), "the transfer's number in its result")
    every_byte = 2 ** (bits // 8) - 1
    spare_free, output_free, taken, result_ends = bit(reset=True), bit(), bit(), bit()
    is_last = bit("the result on offer ends its packet")

    @always_comb
    def steer() -> None:
        taken.next = stream.tvalid and stream.tready
        output_free.next = not stream.tvalid or (stream.tready and result_ends)
        core.result.ready.next = spare_free
        stream.tlast.next = is_last and result_ends
        stream.tkeep.next = every_byte

    @always_comb
    def route() -> None:
        oldest.leaves.next = (
            (core.result.valid or not spare_free) and output_free and oldest.is_known
        )
        oldest.stays.next = (core.result.valid or not spare_free) and not (
            output_free and oldest.is_known
        )

    @always_seq(io.clk.posedge, io.rst)
    def follow() -> None:
        spare_free.next = not oldest.stays
        if output_free:
            stream.tvalid.next = oldest.leaves

    @always(io.clk.posedge)
    def carry() -> None:
        if spare_free:
            spare.next = result
        if output_free:
            offered.next = result if spare_free else spare
            is_last.next = oldest.is_last

    return (
        result_in_bytes(machine, core.result, answer),
        wire(core.result.gap, gap),
        pack([answer, gap], result),
        steer,
        route,
        follow,
        carry,
        counter(io.clk, io.rst, taken, len(parts), part, result_ends),
        wire(offered, padded),
        unpack(padded, parts, bits),
        choose(part, parts, stream.tdata),
        probes(result=result, spare=spare, offered=offered, part=part),
    )
