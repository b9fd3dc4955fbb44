"""The LiteX wrapper carries a sample in a LiteX design, simulated by Icarus."""

import runpy
import subprocess

import pytest
from litex.build.generic_platform import GenericPlatform
from litex.gen.fhdl.verilog import convert
from litex.soc.integration.soc_core import SoCMini
from litex.soc.interconnect import wishbone
from migen import FSM, ClockDomain, Display, Finish, If, Module, NextState

import mark1
from mark1_hdl.buses import bus_of
from mark1_hdl.buses.layout import result_bytes
from mark1_hdl.buses.timing import longest_wait

SAMPLE, WEIGHTS, SUM = (5, 9), (3, 7, -2), 76
ORIGIN = 0x8000_0000
BENCH = """
module bench;
    reg clk = 0, rst = 1;
    always #5 clk = !clk;
    initial #22 rst = 0;
    initial #20000 $finish;
    top system (.sys_clk(clk), .sys_rst(rst));
endmodule
"""


class Design:
    def __init__(self, folder, bus, **options):
        self.folder, self.platform = folder, GenericPlatform("", [])
        self.core = mark1.generate(inputs=2, init=WEIGHTS, bus=bus, out=folder, **options)
        self.perceptron = runpy.run_path(str(folder / "mark1_litex.py"))["Perceptron"](
            self.platform
        )

    def soc(self, **options):
        csrs = {"perceptron": 0}
        soc = SoCMini(self.platform, 100_000_000, with_ctrl=False, csr_map=csrs, **options)
        self.perceptron.add_to(soc, origin=ORIGIN)
        return soc

    @property
    def addresses(self):
        machine = self.core.design.machine
        return {r.name: ORIGIN + r.offset for r in bus_of(machine).registers(machine)}

    def simulate(self, top):
        """The numbers that it displays."""
        top.clock_domains.cd_sys = clock = ClockDomain("sys")
        verilog = convert(top, {clock.clk, clock.rst}, platform=self.platform, regular_comb=False)
        (self.folder / "top.v").write_text(str(verilog) + BENCH)
        for name, contents in verilog.data_files.items():
            (self.folder / name).write_text(contents)
        sources = [source for source, *_ in self.platform.sources]
        subprocess.run(["iverilog", "-o", "top", "top.v", *sources], cwd=self.folder, check=True)
        output = subprocess.check_output(["vvp", "-n", "top"], cwd=self.folder, text=True)
        return [int(line[1:]) for line in output.splitlines() if line.startswith("=")]


def add_master(soc, accesses):
    """Each is an address, and a value to write or else None. What it reads is displayed."""
    bus, soc.accesses = wishbone.Interface(), FSM()
    soc.bus.add_master("test", bus)
    for step, (address, value) in enumerate(accesses):
        request = [bus.cyc.eq(1), bus.stb.eq(1), bus.sel.eq(0xF), bus.adr.eq(address // 4)]
        if value is not None:
            request += [bus.we.eq(1), bus.dat_w.eq(value)]
        soc.accesses.act(step, *request, If(bus.ack, NextState(step + 1)))
    soc.accesses.act(len(accesses), NextState(len(accesses)))
    soc.sync += If(bus.ack & ~bus.we, Display("=%d", bus.dat_r))


@pytest.mark.parametrize("bus", ["wishbone", "axi-lite"])
def test_a_soc_learns_from_a_sample_and_sees_the_interrupt(tmp_path, bus):
    design = Design(tmp_path, bus)
    soc, at = design.soc(), design.addresses
    data, event_status = (at["data"], SAMPLE[1] << 8 | SAMPLE[0]), (soc.mem_map["csr"], None)
    learn = [(at["start"], 1 << 8), data, (at["result"], None), (at["sum"], None)]
    classify = [data, (at["result"], None), (at["gap"], None)]
    refuse = [event_status, (at["irq_enable"], 1 << 3), (at["id"], 0), (at["events"], None)]
    add_master(soc, [*learn, *classify, *refuse, event_status])
    learned = SUM - sum(x * x for x in (*SAMPLE, 1))
    assert design.simulate(soc) == [1 << 8 | 1, SUM, 0, -learned, 0, 1 << 3, 1]


@pytest.mark.parametrize("bus", ["wishbone", "axi-lite"])
def test_a_wider_bus_adds_no_refusal_though_it_reads_neighbouring_words(tmp_path, bus):
    design = Design(tmp_path, bus, frozen=True)
    soc = design.soc(bus_standard="axi-lite", bus_data_width=64)
    at = design.addresses
    sample = [(at["start"], 0), (at["data"], SAMPLE[1] << 8 | SAMPLE[0])]
    add_master(soc, [*sample, *((at[name], None) for name in ("result", "sum", "gap", "events"))])
    read = design.simulate(soc)  # In an assertion, Migen would use pytest's names for signals.
    assert read == [1, SUM, SUM, 0]


def test_a_bus_that_would_give_up_before_the_core_answers_is_refused(tmp_path):
    design = Design(tmp_path, "wishbone")
    with pytest.raises(ValueError, match="bus_timeout"):
        design.soc(bus_timeout=2 * longest_wait(design.core.design.machine))
    assert "perceptron" in design.soc(bus_timeout=None).bus.slaves


@pytest.mark.parametrize("bus", ["axi", "none"])
def test_a_stream_carries_a_sample(tmp_path, bus):
    design, top = Design(tmp_path, bus), Module()
    top.submodules.perceptron = perceptron = design.perceptron
    sink, source, machine = perceptron.sink, perceptron.source, design.core.design.machine
    top.comb += [sink.valid.eq(1), sink.last.eq(1), sink.data.eq(SAMPLE[1] << 8 | SAMPLE[0])]
    top.comb += source.ready.eq(1)
    if bus == "axi":
        shown = [source.data, source.last]
        expected = [1 | SUM << 16 | SUM << 8 * result_bytes(machine), 1]
    else:
        shown, expected = [source.answer, source.sums], [1, SUM]
    top.sync += If(source.valid, *(Display("=%d", signal) for signal in shown), Finish())
    assert design.simulate(top) == expected


def test_the_serial_line_comes_out(tmp_path):
    design, top = Design(tmp_path, "uart"), Module()
    top.submodules.perceptron = perceptron = design.perceptron
    top.comb += [perceptron.rx.eq(1), perceptron.bit_clocks.eq(8)]
    top.sync += If(perceptron.tx & ~perceptron.irq, Display("=%d", perceptron.tx), Finish())
    assert design.simulate(top) == [1]


def test_a_minimal_core_is_always_ready(tmp_path):
    design, top = Design(tmp_path, "none", minimal=True), Module()
    top.submodules.perceptron = perceptron = design.perceptron
    sink, source = perceptron.sink, perceptron.source
    top.comb += [sink.valid.eq(1), sink.label.eq(1), sink.data.eq(SAMPLE[1] << 8 | SAMPLE[0])]
    top.sync += If(source.valid & sink.ready, Display("=%d", source.answer), Finish())
    assert design.simulate(top) == [1]
