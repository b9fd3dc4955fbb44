"""The boards that bitstreams are built for, one to a file."""

from mark1_fpga.boards.board import Board
from mark1_fpga.boards.icebreaker import ICEBREAKER
from mark1_fpga.boards.ulx3s import ULX3S
from mark1_golden import InputError

BOARDS = {board.name: board for board in (ICEBREAKER, ULX3S)}


def board_named(name: str) -> Board:
    if name not in BOARDS:
        raise InputError(f"the board must be one of {', '.join(BOARDS)}, not {name!r}")
    return BOARDS[name]
