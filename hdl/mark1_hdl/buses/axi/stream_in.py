"""Takes samples from AXI4-Stream."""

from myhdl import always, always_comb, always_seq

from mark1_golden import Machine
from mark1_hdl.buses.axi.null_bytes import Packed
from mark1_hdl.buses.axi.ports import AxiPorts, sample_layout
from mark1_hdl.buses.sample_queue import Intake
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import Logic, below, bit, like, reset_line, word
from mark1_hdl.parts.wiring import fields, pack


@module
def stream_in(machine: Machine, io: AxiPorts, stream: Packed, intake: Intake) -> Logic:
    """Joins transfers into beats. A sample that the end of its packet cuts short is dropped."""
    form, layout = machine.sensor_format, sample_layout(machine)
    lanes, beat = [word(form.bits) for _ in range(machine.port_lanes)], word(layout.beat_bits)
    transfers = layout.beat_bits // len(stream.data)
    earlier = [like(stream.data, "an earlier part of the beat") for _ in range(transfers - 1)]
    part = below(transfers, "the transfer's number in its beat")
    beat_index = below(machine.port_beats, "the beat's number in its sample")
    beat_ends, sample_ends, restart = bit(), bit(), reset_line()
    unfinished = bit("part of a sample has come, counting this clock's transfer")

    @always_comb
    def measure() -> None:
        intake.put.next = stream.valid and beat_ends
        intake.commit.next = stream.valid and beat_ends and sample_ends
        unfinished.next = (
            not (beat_ends and sample_ends) if stream.valid else part != 0 or beat_index != 0
        )

    @always_comb
    def end_packet() -> None:
        intake.discard.next = stream.last and (unfinished or stream.cut_short)
        restart.next = io.rst or stream.last

    @always_seq(io.clk.posedge, io.rst)
    def report() -> None:
        intake.dropped.next = intake.discard

    @always(io.clk.posedge)
    def gather() -> None:
        for i in range(len(earlier)):
            if part == i:
                earlier[i].next = stream.data

    places = {i * layout.input_bits: lane for i, lane in enumerate(lanes)}
    if layout.label_at is not None and layout.flags_at is not None:
        places |= {layout.label_at: intake.label, layout.flags_at: intake.flags}
    spans = [(low, low + len(field)) for low, field in places.items()]
    return (
        measure,
        end_packet,
        report,
        gather if earlier else [],
        counter(io.clk, restart, stream.valid, transfers, part, beat_ends),
        counter(io.clk, restart, intake.put, machine.port_beats, beat_index, sample_ends),
        pack([*earlier, stream.data], beat),
        fields(beat, list(places.values()), spans),
        pack(lanes, intake.data),
        probes(part=part, beat_index=beat_index, earlier=earlier),
    )
