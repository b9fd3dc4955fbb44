"""The ULX3S. Its pins are those of the makers' constraint files for versions 2.0 to 3.1."""

from mark1_fpga.boards.board import Board
from mark1_fpga.flow.targets import TARGETS

ULX3S = Board(
    name="ulx3s",
    devices={size: TARGETS[f"ecp5-{size}"] for size in ("25k", "12k", "45k", "85k")},
    clock_hz=25_000_000,
    pins={"clk": "G2", "button_n": "D6", "rx": "M1", "tx": "L4", "led_on": "B2", "led_reply": "C2"},
    # With its GPIO0 low, the ESP32 may restart the board. That is L2 up to version 3.0, and F1 on
    # 3.1. The other pin is its enable or its GPIO22, and both of those may be high too.
    held_high={"wifi_gpio0": "L2", "wifi_gpio0_v31": "F1"},
    lit=True,
    loader=("openFPGALoader", "--board", "ulx3s"),
)
