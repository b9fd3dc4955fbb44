"""A buffer of samples goes through the core by LiteX's DMA engines, as one packet each way."""

import subprocess

import numpy as np
import pytest
from litex.build.generic_platform import GenericPlatform
from litex.gen.fhdl.verilog import convert
from litex.soc.cores.dma import WishboneDMAReader, WishboneDMAWriter
from litex.soc.interconnect import wishbone
from migen import ClockDomain, Instance, Module, Signal

from machines import machine, noise
from mark1_golden import InputError, model_of
from mark1_hdl import to_verilog, top_ports
from mark1_hdl.buses.axi.ports import result_size
from mark1_hdl.buses.layout import pack_result
from mark1_sim.bench.script import Script
from mark1_sim.plain.plan import results

BENCH = """
module bench;
    reg clk = 0, rst = 1;
    always #5 clk = !clk;
    initial #22 rst = 0;
    initial #200000 $finish;

    reg [{top}:0] buffer [0:{last}];
    initial $readmemh("buffer.hex", buffer);
    wire [29:0] read_address;
    wire [{top}:0] written;
    wire writing, done;
    top system (
        .sys_clk(clk), .sys_rst(rst), .read_address(read_address), .read_data(buffer[read_address]),
        .writing(writing), .written(written), .done(done)
    );
    always @(posedge clk) if (!rst) begin
        if (writing) $display("%h", written);
        if (done) begin $display("done"); $finish; end
    end
endmodule
"""


def system(core, size):
    """The receiving engine has room to spare, so only TLAST can end its transfer."""
    top, bits = Module(), core.stream_bits
    top.clock_domains.cd_sys = clock = ClockDomain("sys")
    buses = [wishbone.Interface(data_width=bits, adr_width=30) for _ in range(2)]
    # LiteX's "big" leaves a word's bytes in their order.
    top.submodules.reader = reader = WishboneDMAReader(buses[0], endianness="big")
    top.submodules.writer = writer = WishboneDMAWriter(buses[1], endianness="big")
    reader.add_ctrl(default_length=size, default_enable=1)
    writer.add_ctrl(default_length=1 << 20, default_enable=1)

    ports = {f"i_{port.name}": 0 for port in top_ports(core) if port.direction == "in"}
    ports |= {"i_clk": clock.clk, "i_rst": clock.rst, "i_s_axis_tkeep": 2 ** (bits // 8) - 1}
    for name in "valid", "data", "last":
        ports[f"i_s_axis_t{name}"] = getattr(reader.source, name)
        ports[f"o_m_axis_t{name}"] = getattr(writer.sink, name)
    ports |= {"o_s_axis_tready": reader.source.ready, "i_m_axis_tready": writer.sink.ready}
    top.specials += Instance("mark1", **ports)

    outputs = {"read_address": buses[0].adr, "writing": buses[1].stb, "written": buses[1].dat_w}
    outputs["done"] = writer.done
    pins = {name: Signal(len(signal), name_override=name) for name, signal in outputs.items()}
    top.comb += [pins[name].eq(signal) for name, signal in outputs.items()]
    top.comb += [bus.ack.eq(bus.stb) for bus in buses]
    buses[0].dat_r.name_override = "read_data"
    return top, {clock.clk, clock.rst, buses[0].dat_r, *pins.values()}


@pytest.mark.parametrize(("bits", "cut"), [(32, 0), (32, 4), (128, 0)])
def test_a_buffer_of_150_samples_gives_one_packet_of_results(tmp_path, bits, cut):
    core = machine(4, classes=3, bus="axi", stream_bits=bits)
    inputs, labels = noise(core, 150)
    buffer = b"".join(Script(inputs, labels, np.ones(150, np.bool_)).packed(core))
    buffer, step = buffer[: len(buffer) - cut], bits // 8
    words = [buffer[at : at + step][::-1].hex() for at in range(0, len(buffer), step)]
    (tmp_path / "buffer.hex").write_text("\n".join(words))
    top, pins = system(core, len(buffer))
    verilog = str(convert(top, pins, platform=GenericPlatform("", []), regular_comb=False))
    bench = BENCH.format(top=bits - 1, last=len(words) - 1)
    (tmp_path / "all.v").write_text(verilog + to_verilog(core) + bench)
    subprocess.run(["iverilog", "-o", "all", "all.v"], cwd=tmp_path, check=True)
    *written, end = subprocess.check_output(["vvp", "-n", "all"], cwd=tmp_path, text=True).split()

    whole = 149 if cut else 150
    trace = model_of(core).present(inputs[:whole], labels[:whole])
    expected = b"".join(pack_result(core, result, result_size(core)) for result in results(trace))
    assert (b"".join(bytes.fromhex(word)[::-1] for word in written), end) == (expected, "done")


def test_each_stream_is_a_power_of_two_wide_by_default():
    bits = {port.name: port.bits for port in top_ports(machine(4, classes=3, bus="axi"))}
    assert (bits["s_axis_tdata"], bits["m_axis_tdata"]) == (64, 256)  # for 6 and 18 bytes


@pytest.mark.parametrize(("bus", "bits"), [("axi", 48), ("axi", 2048), ("wishbone", 32)])
def test_a_width_that_cannot_serve_is_refused(bus, bits):
    with pytest.raises(InputError, match="--stream-bits"):
        machine(bus=bus, stream_bits=bits)
