// A small computer for the iCE40 UP5K: picorv32, 4 KB of RAM, a byte of pins in each direction, and
// the perceptron on Wishbone. It is only routed, to show what the core leaves room for.
module up5k_system (input clk, input rst, input [7:0] pins_in, output reg [7:0] pins_out, output irq);
    localparam RAM = 0, PINS = 1, PERCEPTRON = 2;

    wire valid, ack;
    wire [31:0] address, wdata, perceptron_rdata;
    wire [3:0] strobes;
    wire [1:0] device = address[29:28];
    wire to_perceptron = valid && device == PERCEPTRON;
    reg [31:0] ram [0:1023], ram_rdata;
    reg ready;

    picorv32 cpu (
        .clk(clk), .resetn(!rst),
        .mem_valid(valid), .mem_addr(address), .mem_wdata(wdata), .mem_wstrb(strobes),
        .mem_ready(ready || ack),
        .mem_rdata(device == PERCEPTRON ? perceptron_rdata : device == PINS ? pins_in : ram_rdata)
    );

    mark1 perceptron (
        .clk(clk), .rst(rst), .irq(irq),
        .wb_cyc(to_perceptron), .wb_stb(to_perceptron), .wb_we(|strobes),
        .wb_adr(address[7:2]), .wb_sel(|strobes ? strobes : 4'b1111), .wb_dat_w(wdata),
        .wb_dat_r(perceptron_rdata), .wb_ack(ack)
    );

    integer lane;
    always @(posedge clk) begin
        ready <= valid && !ready && device != PERCEPTRON;
        if (strobes == 0) ram_rdata <= ram[address[11:2]];
        for (lane = 0; lane < 4; lane = lane + 1)
            if (valid && device == RAM && strobes[lane]) ram[address[11:2]][8 * lane +: 8] <= wdata[8 * lane +: 8];
        if (valid && device == PINS && strobes[0]) pins_out <= wdata[7:0];
    end
endmodule
