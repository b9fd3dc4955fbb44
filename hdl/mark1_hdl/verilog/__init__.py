"""From MyHDL blocks to Verilog text."""
