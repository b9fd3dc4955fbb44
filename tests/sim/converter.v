// A converter that never waits: it offers a time step every PERIOD clocks, a reading in each clock.
// A line of `signal.hex` is a reading, with its label, `learn` and `first` in the bytes above it.
module converter;
    parameter READINGS = 1, CHANNELS = 1, PERIOD = 1, TAIL = 1, LABEL_BITS = 1;
    reg clk = 0, rst = 1;
    reg [39:0] signal[0:READINGS - 1];
    integer sent = 0, phase = 0, quiet = 0;
    wire [39:0] line = signal[sent];
    wire valid = !rst && sent < READINGS && phase < CHANNELS;
    wire ready, result_valid, updated;
    wire [LABEL_BITS - 1:0] answer;

    mark1 core (
        .clk(clk), .rst(rst), .sample_valid(valid), .sample_ready(ready), .sample_data(line[15:0]),
        .sample_label(line[16 +: LABEL_BITS]), .sample_learn(line[24]), .sample_first(line[32]),
        .result_valid(result_valid), .result_ready(1'b1), .result_class(answer),
        .result_updated(updated), .weight_valid(1'b0)
    );

    initial $readmemh("signal.hex", signal);
    always #5 clk = !clk;
    always @(posedge clk) begin
        rst <= 0;
        if (!rst) phase <= phase == PERIOD - 1 ? 0 : phase + 1;
        if (valid) sent <= sent + 1;
        if (valid && !ready) $display("held");
        if (!rst && result_valid) $display("%0d %0d", answer, updated);
        if (sent == READINGS) quiet <= quiet + 1;
        if (quiet == TAIL) $finish(0);
    end
endmodule
