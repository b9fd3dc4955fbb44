"""Gives results to AXI4-Stream through a skid buffer, so that TREADY never reaches the core."""

from myhdl import always, always_comb, always_seq, block

from mark1_golden import Machine
from mark1_hdl.buses.peripheral import result_in_bytes
from mark1_hdl.parts.signals import Bundle, Logic, bit, like


@block
def stream_out(machine: Machine, io: Bundle, core: Bundle) -> Logic:
    """Only `rst` empties it: a result on offer stays there through the RESET register's reset."""
    result, spare, spare_free, moving = (
        like(io.m_axis_tdata),
        like(io.m_axis_tdata),
        bit(True),
        bit(),
    )

    @always_comb
    def steer() -> None:
        moving.next = io.m_axis_tready or not io.m_axis_tvalid
        core.result_ready.next = spare_free
        io.m_axis_tlast.next = True

    @always_seq(io.clk.posedge, io.rst)
    def follow() -> None:
        spare_free.next = moving or (spare_free and not core.result_valid)
        if moving:
            io.m_axis_tvalid.next = core.result_valid or not spare_free

    @always(io.clk.posedge)
    def carry() -> None:
        if spare_free:
            spare.next = result
        if moving:
            io.m_axis_tdata.next = result if spare_free else spare

    return result_in_bytes(machine, core, result), steer, follow, carry
