// It learns in every clock, and only its sensitivity list says that its reset is active low.
module every_clock (clock, reset, in, desired_out, out);
    input clock, reset, desired_out;
    input [15:0] in;
    output reg out;
    integer w0, w1, bias;
    wire signed [8:0] x0 = in[7:0], x1 = in[15:8];
    wire fires = bias + w0 * x0 + w1 * x1 > 0;
    wire signed [1:0] error = desired_out - fires;

    function integer clipped(input integer value);
        clipped = value > 32767 ? 32767 : value < -32768 ? -32768 : value;
    endfunction

    always @(posedge clock or negedge reset)
        if (!reset) {w0, w1, bias} <= 0;
        else begin
            out <= fires;
            w0 <= clipped(w0 + error * x0);
            w1 <= clipped(w1 + error * x1);
            bias <= clipped(bias + error);
        end
endmodule
