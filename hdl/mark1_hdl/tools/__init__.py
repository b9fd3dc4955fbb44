"""What every outside tool that reads our Verilog needs: a way to run it, and to keep its output."""
