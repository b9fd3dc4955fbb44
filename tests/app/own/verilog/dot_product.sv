// It only infers, in two clocks, from an array of inputs and weights that come through ports.
module dot_product (
    input  logic i_clk, i_en,
    input  logic signed [11:0] x [1:2],
    input  logic signed [15:0] w1, w2, bias,
    output logic signed [31:0] o_sum
);
    logic signed [31:0] p1, p2;
    always_ff @(posedge i_clk) if (i_en) begin
        p1 <= w1 * x[1];
        p2 <= w2 * x[2];
        o_sum <= p1 + p2 + bias;
    end
endmodule
