// None of a core's ports: one for each input, an active-low reset, and start and done.
// done stays high until the next start.
`timescale 1ns / 1ps
`default_nettype none
module Learner (
    input wire Clk, input wire rst_n, input wire start, input wire train,
    input wire signed [7:0] x1, input wire signed [7:0] x2,
    input wire target,
    output reg y, output reg done,
    output reg signed [15:0] w1
);
    reg signed [15:0] w2, b;
    reg signed [23:0] net;
    reg [1:0] state;

    function signed [15:0] clipped(input integer value);
        clipped = value > 32767 ? 32767 : value < -32768 ? -32768 : value;
    endfunction

    always @(posedge Clk or negedge rst_n)
        if (!rst_n) {state, done, y, w1, w2, b} <= 0;
        else case (state)
            0: if (start) begin done <= 0; net <= b; state <= 1; end
            1: begin net <= net + w1 * x1; state <= 2; end
            2: begin y <= net + w2 * x2 > 0; state <= 3; end
            3: begin
                if (train && y != target) begin
                    w1 <= #1 clipped(target ? w1 + x1 : w1 - x1);
                    w2 <= #1 clipped(target ? w2 + x2 : w2 - x2);
                    b <= #1 clipped(target ? b + 1 : b - 1);
                end
                done <= 1;
                state <= 0;
            end
        endcase
endmodule
