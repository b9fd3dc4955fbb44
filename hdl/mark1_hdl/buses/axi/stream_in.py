"""Takes samples from AXI4-Stream. A packet of the wrong length is dropped whole, and counted."""

from myhdl import always_comb, always_seq, block

from mark1_golden import Machine
from mark1_hdl.buses.layout import room
from mark1_hdl.parts.signals import Bundle, Logic, below, bit, word
from mark1_hdl.parts.wiring import field, pack


def beat_bytes(machine: Machine) -> int:
    """The lanes, and for a core that learns, the label and the flags."""
    return machine.port_lanes * room(machine.sensor_format) // 8 + 2 * (not machine.frozen)


@block
def stream_in(machine: Machine, io: Bundle, intake: Bundle) -> Logic:
    form, data, last = machine.sensor_format, io.s_axis_tdata, machine.port_beats - 1
    lanes, stride = [word(form.bits) for _ in range(machine.port_lanes)], room(form)
    label_at = len(lanes) * stride
    column, taken, skipping = below(machine.port_beats), bit(), bit()

    @always_comb
    def admit() -> None:
        io.s_axis_tready.next = intake.room
        taken.next = io.s_axis_tvalid and intake.room

    @always_comb
    def judge() -> None:
        intake.put.next = taken and not skipping
        intake.commit.next = taken and not skipping and io.s_axis_tlast and column == last
        intake.discard.next = taken and not skipping and io.s_axis_tlast != (column == last)

    @always_seq(io.clk.posedge, io.rst)
    def follow() -> None:
        intake.dropped.next = intake.discard
        if taken:
            skipping.next = not io.s_axis_tlast and (skipping or column == last)
            column.next = 0 if io.s_axis_tlast or column == last else column + 1

    tags = {} if machine.frozen else {label_at: intake.label, label_at + 8: intake.flags}
    places = {i * stride: lane for i, lane in enumerate(lanes)} | tags
    return (
        admit,
        judge,
        follow,
        [field(data, low, low + len(part), part) for low, part in places.items()],
        pack(lanes, intake.data),
    )
