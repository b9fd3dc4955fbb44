"""`mark1 generate`: a core's Verilog, with its data sheet, bench and driver."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import click

from mark1.commands import common
from mark1.common.outputs import PathLike, check_folder, check_outputs, write_together
from mark1.common.progress import announce
from mark1.common.schema import options_of
from mark1.common.validation import type_checked
from mark1.common.wording import printable, wrapped
from mark1.data.sources import Data
from mark1.design.design import Design
from mark1.design.options import NOT_IN_A_MODEL
from mark1.design.prepare import ModelSource, Shape, describe
from mark1.model.model import Model
from mark1.output import saved_state
from mark1.output.command_line import command_line
from mark1_fpga.flow.targets import TARGETS, Target
from mark1_golden import InputError
from mark1_tools.signature import is_ours

DEFAULT_NAME = "mark1"
SLOW_PRODUCTS = 2048
"""Lanes times output units. Conversion takes up to a second for every 200 of them."""


@dataclass(frozen=True, eq=False)
class Generated(common.DesignResult):
    files: tuple[Path, ...]

    @property
    def verilog(self) -> Path:
        return self.files[0]

    @cached_property
    def block(self) -> Callable[..., Any]:
        """The core as a MyHDL block. Its keywords are the ports that you connect."""
        from mark1_hdl.embedded import embedded

        return embedded(self.design.machine, self.verilog.stem)

    @type_checked
    def model_from(self, state: bytes) -> Model:
        """The model in a state that the C driver saved from this core."""
        return saved_state.model_from(state, self.design)

    @type_checked
    def state_of(self, model: ModelSource) -> bytes:
        """The state with which the C driver restores this core to a model."""
        options = self.design.options
        circuit = {name: getattr(options, name) for name in NOT_IN_A_MODEL}
        if self.design.machine.rule.spare_classes:
            circuit["classes"] = self.design.machine.classes
        return saved_state.state_of(describe(None, model=model, **circuit), self.design)

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {
            "files": [str(path) for path in self.files],
            "delay": self.design.machine.delay,
            "memory": self.design.machine.memory,
            "scaling": self.design.basis.scaling.to_json(),
        }

    def summary(self) -> list[tuple[str, str]]:
        from mark1.output.placement import placement

        files = "\n".join(map(printable, self.files))
        facts = [(subject, wrapped(fact)) for subject, fact in placement(self.design).items()]
        return [*facts, ("wrote", files)]


@type_checked
def generate(
    data: Data | None = None,
    *,
    out: PathLike,
    name: str = DEFAULT_NAME,
    model: ModelSource | None = None,
    skeleton: bool = False,
    **options: Any,
) -> Generated:
    """Write a core into the folder `out`. The keywords are the command line's options."""
    from mark1.output import package

    folder = Path(out)
    check_folder(folder)
    design = describe(data, model=model, **options)
    if skeleton:
        taken = {key: value for key, value in options.items() if key not in options_of(Shape)}
        source = "DATA" if data is None else data
        check = command_line("verify", source, model, taken | {"rtl": f"{name}.v"})
        return _skeleton(design, folder, name, check)
    if warning := design.machine.rule.slow_to_adapt():
        design = design.noting(warning)
    if design.options.target:
        design = _checked_against(TARGETS[design.options.target], design)
    if (products := design.machine.lane_count * design.machine.units) >= SLOW_PRODUCTS:
        announce(f"converting a core of {products:,} lanes in all, which can take a while")
    if name != DEFAULT_NAME:
        options["name"] = name
    contents = package.contents(design, name, command_line("generate", data, model, options))
    texts = {folder / file: text for file, text in contents.items()}
    wanted = {path: text for path, text in texts.items() if text}
    package.check_replaceable(wanted)
    folder.mkdir(parents=True, exist_ok=True)
    check_outputs(texts, sources=[data, model])
    write_together(wanted)
    for path in texts.keys() - wanted.keys():
        if is_ours(path):
            path.unlink()  # left by an earlier core, and wrong for this one
    return Generated(design, tuple(wanted))


def _checked_against(part: Target, design: Design) -> Design:
    from mark1_fpga.flow.remedies import refuse_if_too_large, warning_if_too_large

    refuse_if_too_large(design.machine, part)
    warning = warning_if_too_large(design.machine, part)
    return design.noting(warning) if warning else design


def _skeleton(design: Design, folder: Path, name: str, command: str) -> Generated:
    from mark1.output.package.skeleton import skeleton

    path, text = folder / f"{name}.v", skeleton(design.machine, name, command)
    if path.exists():
        raise InputError(
            f"will not replace {path} with an empty module. Use another --out or --name."
        )
    folder.mkdir(parents=True, exist_ok=True)
    check_outputs([path])
    write_together({path: text})
    return Generated(design, (path,))


@common.command("generate", "out model name target bus serial raw_inputs frozen minimal inputs")
@click.argument("data", required=False)
@click.option("--out", metavar="DIR", required=True, help="The folder to write to.")
@click.option("--name", default=DEFAULT_NAME, help=f"The top module. Default: {DEFAULT_NAME}.")
@click.option("--skeleton", is_flag=True, help="Write only an empty module, to fill in and verify.")
@common.design_options
def command(data: str | None, as_json: bool, **options: Any) -> None:
    """Write a core's Verilog, data sheet, bench and C header.

    DATA only sizes a learning core, which starts from its initial weights. For a trained core,
    give --model or --frozen.
    """
    common.show(generate(data, **options), as_json)
