"""The description of an FPGA family: its cells, and the open tools that build for it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from mark1_hdl.families.block_rams import BlockRam
from mark1_hdl.parts.pipeline_ram import RamCell


@dataclass(frozen=True, kw_only=True)
class Cells:
    """What shapes a core's Verilog. The defaults make it portable.

    Delays are rough, in nanoseconds with routing. Only their ratios matter.
    """

    fact: str = ""
    """For the header and the data sheet: how the Verilog differs from the portable one."""
    stage: float = 5.5
    """By default no stage is slower than this: the multiplier, which cannot be split."""
    to_multiplier: float = 0.0
    """From the weights to the DSPs. It is worth a stage only where a DSP's own register ends it."""
    multiplier_cell: str = ""
    """A DSP with registered operands, for a family whose tools do not infer one."""
    multiplier_bits: int = 0
    """The widest signed operand that this cell takes."""
    ram_cell: RamCell | None = None
    """A block RAM with an output register, for a family whose tools do not infer one."""


@dataclass
class CellTiming:
    """A cell's delays in nanoseconds, by the names of its pins."""

    clock_to_output: dict[str, float] = field(default_factory=dict)
    through: dict[tuple[str, str], float] = field(default_factory=dict)
    """From an input to an output, with no register between."""
    setup: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Tools:
    """How yosys and nextpnr are run for a family, and how their reports are read."""

    synthesis: str
    router: str
    resources: Mapping[str, str]
    """What a message calls each of the router's kinds of cell."""
    luts_and_ffs: Callable[[Mapping[str, int], str], tuple[int, int]]
    """From the router's count of each resource, and its log."""
    shortest_periods: Mapping[str, float] = field(default_factory=dict)
    """By resource: a limit on the clock period, in nanoseconds, that the router does not check."""
    untimed_cells: Mapping[str, Callable[[Mapping[str, str]], CellTiming]] = field(
        default_factory=dict
    )
    """The kinds of cell whose delays the router lacks, and those delays from their parameters."""

    pin_format: str
    """The suffix of the pin constraints file, and the router's option for it."""
    pin: str
    """The constraint for a `{port}` and its package `{pin}`."""
    held_pin: str
    """The same for a pin that is held high: by a pull-up alone, if the file can ask for that."""
    layout_option: str
    """Makes the router write the file that the packer reads."""
    packer: tuple[str, ...]
    bitstream_suffix: str


@dataclass(frozen=True, kw_only=True)
class Family:
    cells: Cells
    dsp_bits: int
    """The widest operand of one DSP's multiplier."""
    usable_luts: float
    """The share of a part's LUTs that a core's estimate may reach."""
    block_ram: BlockRam
    tools: Tools
