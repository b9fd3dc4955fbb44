"""`mark1 build`: a bitstream for a board."""

import shlex
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mark1.commands import common
from mark1.commands.connection import on_serial_line
from mark1.common.outputs import PathLike, check_folder, check_outputs, write_together
from mark1.common.progress import progress
from mark1.common.validation import type_checked
from mark1.common.wording import printable
from mark1.data.sources import Data
from mark1.design.design import Design
from mark1.design.prepare import ModelSource, describe
from mark1.output.command_line import command_line
from mark1_fpga.boards import BOARDS, board_named
from mark1_fpga.boards.board import Board
from mark1_fpga.flow.targets import Area, Target
from mark1_golden import InputError, Machine

if TYPE_CHECKING:
    from mark1_fpga.boards.bitstream import Bitstream


@dataclass(frozen=True, eq=False)
class Built(common.DesignResult):
    KEYS = ("board", "target", "clock_mhz", "fmax_mhz", "luts", "ffs", "dsps", "brams", "load")

    board: str
    target: str
    files: tuple[Path, ...]
    clock_mhz: float
    fmax_mhz: float
    luts: int
    ffs: int
    dsps: int
    brams: int

    @property
    def bitstream(self) -> Path:
        return self.files[0]

    @property
    def load(self) -> str:
        """The command that puts the bitstream on the board."""
        path = str(self.bitstream)
        if path.startswith("-"):
            path = f"./{path}"
        return shlex.join([*board_named(self.board).loader, path])

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {
            "bitstream": str(self.bitstream),
            "files": [str(path) for path in self.files],
            "serial": self.design.machine.serial,
        }

    def summary(self) -> list[tuple[str, str]]:
        return [
            ("board", f"{self.board}, with the {self.target}"),
            ("area", str(Area(self.luts, self.ffs, self.dsps, self.brams))),
            ("clock", f"{self.clock_mhz:g} MHz, and it would meet {self.fmax_mhz:.1f} MHz"),
            ("wrote", "\n".join(map(printable, self.files))),
            ("load it", printable(self.load)),
            ("then", "mark1 board DATA --port PORT, with the same options"),
        ]


@type_checked
def build(
    data: Data | None = None,
    *,
    board: str,
    out: PathLike,
    device: str | None = None,
    model: ModelSource | None = None,
    **options: Any,
) -> Built:
    """Write a bitstream into the folder `out`. The keywords are the command line's options."""
    from mark1.output.package import check_replaceable
    from mark1_fpga.boards.board_top import MODULE

    if options.get("target") is not None:
        raise InputError("--target cannot go with --board, which settles it; see --device")
    chosen, folder = board_named(board), Path(out)
    target = chosen.target(device)
    suffixes = target.tools.bitstream_suffix, "v", target.tools.pin_format
    paths = [folder / f"{MODULE}.{suffix}" for suffix in suffixes]
    check_folder(folder)
    check_outputs(paths if folder.exists() else [], sources=[data, model])
    check_replaceable(paths[1:])  # a bitstream has no room for our signature
    design = describe(data, model=model, **on_serial_line(options | {"target": target.name}))
    made_by = command_line("build", data, model, options | {"board": board, "device": device})
    design, made = _bitstream_that_fits(design, chosen, target, made_by)
    folder.mkdir(parents=True, exist_ok=True)
    contents: list[str | bytes] = [made.bits, made.verilog, chosen.pin_file(target)]
    write_together(dict(zip(paths, contents, strict=True)))
    clocks = chosen.clock_hz / 1e6, round(made.routed.fmax_mhz, 2)
    if not device and (others := list(chosen.devices)[1:]):
        design = design.noting(
            f"the {board} is assumed to have the {target.name}, and the bitstream is for that "
            f"chip alone. For another, give --device {' or '.join(others)}."
        )
    return Built(design, board, target.name, tuple(paths), *clocks, *made.routed.area)


def _bitstream_that_fits(
    design: Design, board: Board, target: Target, made_by: str
) -> tuple[Design, "Bitstream"]:
    """A core that is too large becomes serial, unless the user chose its shape."""
    from mark1_fpga.flow.route import DoesNotFitError
    from mark1_hdl.buses.timing import sample_period
    from mark1_hdl.serial import serial_version

    options = design.options
    try:
        return design, _bitstream(design.machine, board, target, made_by)
    except DoesNotFitError as error:
        is_default = options.lanes is None and options.pipeline is None and not options.serial
        if not (is_default and (serial := serial_version(design.machine))):
            raise
        short_of = " and ".join(error.short_of)
    try:
        made = _bitstream(serial, board, target, made_by)
    except DoesNotFitError as error:
        raise DoesNotFitError(f"even with --serial, {error}", error.short_of) from None
    note = (
        f"the {target.name} has too few {short_of} for the default core, so this is the serial "
        f"one. It gives the same results, and takes {sample_period(serial):,} clocks for an "
        "answer. With --serial, it is built at once."
    )
    return replace(design, options=replace(options, serial=True), machine=serial).noting(note), made


def _bitstream(machine: Machine, board: Board, target: Target, made_by: str) -> "Bitstream":
    from mark1_fpga.boards.bitstream import STEPS, bitstream
    from mark1_fpga.flow.remedies import fitting

    with (
        fitting(machine, target),
        progress("synthesising, routing, then packing", STEPS, "stages") as bar,
    ):
        return bitstream(machine, board, target, bar.advance, made_by)


@common.command("build", "board out model device serial raw_inputs frozen label drop frame as_json")
@click.argument("data", required=False)
@click.option("--board", type=click.Choice(list(BOARDS)), required=True, help="The board.")
@click.option("--out", metavar="DIR", required=True, help="The folder to write to.")
@click.option(
    "--device",
    metavar="CHIP",
    help="The board's chip. Default: the first of its own. "
    + " ".join(f"{name}: {', '.join(board.devices)}." for name, board in BOARDS.items()),
)
@common.design_options
def command(data: str | None, as_json: bool, **options: Any) -> None:
    """Build a bitstream of a core with a serial line, for a board."""
    common.show(build(data, **options), as_json)
