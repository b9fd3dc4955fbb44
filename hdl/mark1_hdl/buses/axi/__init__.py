"""AXI4-Stream for samples and results, and AXI4-Lite for the registers."""
