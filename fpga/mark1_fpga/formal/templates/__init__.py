"""The assumptions and assertions of each proof, in Verilog."""
