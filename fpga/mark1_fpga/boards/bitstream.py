"""From a machine to a board's bitstream."""

from collections.abc import Callable
from dataclasses import dataclass

from mark1_fpga.boards.board import Board
from mark1_fpga.boards.board_top import MODULE, board_verilog
from mark1_fpga.flow.route import Routed, route
from mark1_fpga.flow.targets import Target
from mark1_fpga.flow.tools import call, yosys
from mark1_golden import InputError, Machine
from mark1_tools.scratch import scratch_folder

SEEDS = (1, 2, 3)
STEPS = 3
"""Synthesis, routing and packing."""


@dataclass(frozen=True)
class Bitstream:
    verilog: str
    bits: bytes
    routed: Routed


def bitstream(
    machine: Machine,
    board: Board,
    target: Target,
    step: Callable[[], object] = lambda: None,
    command: str = "",
) -> Bitstream:
    """Raises unless timing is met at the board's clock. `step` is called `STEPS` times."""
    verilog = board_verilog(machine, board, command)
    tools, mhz = target.tools, board.clock_hz / 1e6
    with scratch_folder() as folder:
        (folder / "board.v").write_text(verilog)
        yosys(
            ["read_verilog board.v", f"{tools.synthesis} -top {MODULE} -json netlist.json"], folder
        )
        step()
        (folder / "pins").write_text(board.pin_file(target))
        options = [f"--{tools.pin_format}", "pins", tools.layout_option, "layout"]
        for seed in SEEDS:
            routed = route(target, folder, seed, [*options, "--freq", f"{mhz:g}"])
            if routed.fmax_mhz >= mhz:
                break
        else:
            others = "--input-bits" if machine.serial else "--lanes, or more --pipeline stages"
            raise InputError(
                f"the core reaches {routed.fmax_mhz:.1f} MHz on the {board.name}, whose clock is "
                f"{mhz:g} MHz. Try fewer --weight-bits or {others}."
            )
        step()
        call(tools.packer[0], [*tools.packer[1:], "layout", "bits"], folder)
        step()
        return Bitstream(verilog, (folder / "bits").read_bytes(), routed)
