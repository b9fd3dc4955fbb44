"""The DP16KD with its output register. Port A writes and port B reads, as yosys connects them."""

from mark1_hdl.families.block_rams import BlockRam
from mark1_hdl.families.ecp5.pins import pins

SHAPES = ((512, 36), (1024, 18), (2048, 9), (4096, 4), (8192, 2), (16384, 1))
BLOCK_RAM = BlockRam(SHAPES, worth_in_rom_bits=2048, worth_in_lut_rams=32)
ADDRESS_PINS, DATA_PINS, BYTE = 14, 18, 9


def block_ram_cell(depth: int, width: int, in_block_ram: bool) -> str:
    """Blocks side by side, wherever synthesis would take as many. Otherwise there is no cell."""
    bits = BLOCK_RAM.width_side_by_side(depth, width)
    if bits is None or not (in_block_ram or BLOCK_RAM.chosen_for(depth, width)):
        return ""
    blocks, unused_pins = -(-width // bits), bits.bit_length() - 1
    # The lowest pins of a wide port's address are its byte enables.
    byte_enables = f" | {{{bits // BYTE}{{$write}}}}" if bits > BYTE else ""
    write, data = "$write", [("DIA", "d", bits, 0), ("DOB", "q", bits, 0)]
    if bits > DATA_PINS:  # The widest shape takes both ports' data pins, and has no write enable.
        low, high = (DATA_PINS, 0), (DATA_PINS, DATA_PINS)
        write = "1'b1"
        data = [("DIA", "d", *low), ("DIB", "d", *high), ("DOA", "q", *low), ("DOB", "q", *high)]
    addresses = [("ADA", "address_a", ADDRESS_PINS, 0), ("ADB", "address_b", ADDRESS_PINS, 0)]
    connections = "\n".join(pins(*each, indent=8) for each in addresses + data)
    return f"""\
wire [{ADDRESS_PINS - 1}:0] address_a = ($write_address << {unused_pins}){byte_enables};
wire [{ADDRESS_PINS - 1}:0] address_b = $read_address << {unused_pins};
wire [{blocks * bits - 1}:0] written = $write_data;
wire [{blocks * bits - 1}:0] fetched;
assign $read_data = fetched[{width - 1}:0];

genvar i;
generate for (i = 0; i < {blocks}; i = i + 1) begin : block
    wire [{bits - 1}:0] d = written[{bits} * i +: {bits}];
    wire [{bits - 1}:0] q;
    assign fetched[{bits} * i +: {bits}] = q;

    DP16KD #(.DATA_WIDTH_A({bits}), .DATA_WIDTH_B({bits}), .REGMODE_A("OUTREG"), \
.REGMODE_B("OUTREG")) ram (
        .CLKA($clk), .CEA(1'b1), .OCEA($advance), .WEA({write}), .RSTA(1'b0),
        .CLKB($clk), .CEB($advance), .OCEB($advance), .WEB(1'b0), .RSTB(1'b0),
{connections}
        .CSA0(1'b0), .CSA1(1'b0), .CSA2(1'b0), .CSB0(1'b0), .CSB1(1'b0), .CSB2(1'b0)
    );
end endgenerate"""
