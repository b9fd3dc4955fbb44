"""Where weights live. Every vector that a core holds is in these, and is addressed by row."""

from myhdl import always, always_comb

from mark1_hdl.fast.pipelines.flow import Write
from mark1_hdl.parts.delay import delay, register
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.pipeline_ram import PLAIN, RamStyle, pipeline_ram
from mark1_hdl.parts.signals import (
    Bundle,
    Clock,
    Logic,
    Signed,
    Word,
    bit,
    fixed,
    like,
    only_if,
    signed,
)
from mark1_hdl.parts.wiring import wire


class Lane(Bundle):
    """The data of one weight memory. One with no `load_value` cannot be loaded."""

    def __init__(self, initial: Signed, load_value: Signed | None = None) -> None:
        model = signed(len(initial))
        self.weight = like(model, "the weight in the row that was read")
        self.old = like(model, "the weight in the row that is being updated")
        self.updated = like(model, "its new value; zero outside an update")
        self.initial_value = initial
        self.load = only_if(load_value is not None, bit("1: store the loaded value"))
        self.load_value = fixed(model) if load_value is None else load_value
        self.written = like(model, "the weight that was written last")


@module
def weight_memory(
    clock: Clock,
    rows: int,
    read_row: Word,
    write: Write,
    io: Lane,
    *,
    write_delay: int = 0,
    style: RamStyle = PLAIN,
) -> Logic:
    """The weight memory: one lane's weights, a row for each beat. A single row is a register.

    A RAM has no reset, so after one the pipeline writes the initial value into every row. At most
    one source of data is non-zero at a time.

    read_row: the row to read
    """
    enable, data = bit(), like(io.weight, "")

    @always_comb
    def choose() -> None:
        enable.next = clock.advance and (write.update or (rows > 1 and write.restore) or io.load)
        data.next = (
            io.updated | io.load_value | (io.initial_value if rows > 1 and write.restore else 0)
        )

    published = probes(enable=enable, write=write)
    if rows > 1:
        writing, write_registers = (enable, write.row, data), []
        if style.output_stages:
            # The way to a block RAM is long, so a quick one is written from registers.
            late_enable, late_row = bit("`enable`, one clock later"), like(write.row, "its row")
            writing = late_enable, late_row, io.written
            write_registers = register(
                clock.clk, fixed(enable, True), [enable, write.row], [late_enable, late_row]
            )
        return (
            choose,
            write_registers,
            register(clock.clk, enable, data, io.written),
            pipeline_ram(clock, rows, style, writing, read_row, io.weight),
            delay(clock, io.weight, io.old, write_delay - style.output_stages),
            published,
        )

    @always(clock.clk.posedge)
    def store() -> None:
        if clock.rst:
            io.weight.next = io.initial_value
        elif enable:
            io.weight.next = data

    return choose, store, wire([io.weight, io.weight], [io.old, io.written]), published
