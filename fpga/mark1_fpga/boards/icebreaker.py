"""The iCEBreaker. Its pins are those of the makers' examples."""

from mark1_fpga.boards.board import Board
from mark1_fpga.flow.targets import TARGETS

ICEBREAKER = Board(
    name="icebreaker",
    devices={"up5k": TARGETS["ice40-up5k"]},
    clock_hz=12_000_000,
    pins={"clk": "35", "button_n": "10", "rx": "6", "tx": "9", "led_on": "37", "led_reply": "11"},
    lit=False,
    loader=("iceprog",),
)
