"""The description of one machine, from which its model, circuit, bench and header all follow."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal

from mark1_golden.errors import InputError, require_range
from mark1_golden.fixed import Format, Rows
from mark1_golden.limits import MAX_BITS, MAX_DELAY, MAX_PIPELINE
from mark1_golden.network import Network
from mark1_golden.rules.classic import Classic
from mark1_golden.rules.rule import Rule, Storage

MULTIPLIER_BUDGET = 16

Transport = Literal["ports", "streams", "registers", "frames"]
NO_BUS = "none"
BUSES: dict[str, Transport] = {
    NO_BUS: "ports",
    "axi": "streams",
    "axi-lite": "registers",
    "wishbone": "registers",
    "uart": "frames",
}
"""How each bus carries samples. Its circuit is the module of that name in `mark1_hdl.buses`."""
STREAM_BITS = (8, 16, 32, 64, 128, 256, 512, 1024)
"""The widths of TDATA that DMA engines take."""
RATE_SHIFT_BITS = 4
MAX_RATE_SHIFT = (1 << RATE_SHIFT_BITS) - 1


def buses_with(transport: Transport) -> list[str]:
    return [name for name in BUSES if BUSES[name] == transport]


@dataclass(frozen=True, kw_only=True)
class Machine(Network):
    """A network, the rule by which it learns, and the shape of its circuit."""

    rule: Rule = field(default_factory=Classic)
    lanes: int | None = None
    pipeline: int | None = None
    """Lanes and pipeline stages never change a result. None takes the default."""
    family: str | None = None
    """The FPGA family whose DSP registers it uses. With None its Verilog is portable."""
    bus: str = NO_BUS
    stream_bits: int | None = None
    """The width of both streams. None gives each the least that does not slow the core."""
    minimal: bool = False
    """The one-clock circuit, with only the ports that learning needs."""
    serial: bool = False
    """One multiplier serves every input of every class. The sums come out one at a time."""
    counter_bits: int = 32
    """The width of the counters that a host reads. Narrow ones let a bench reach every bit."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_circuit()
        if self.minimal:
            self._check_minimal()
        if self.serial:
            self._check_serial()
        if self.frames and self.memory:
            raise InputError("--frame cannot go with the on-chip trainer, or a rule that needs it")
        self._check_widths()
        if self.tables and not self.rule.TAKES_TABLES:
            raise InputError(f"tables learn by the hinge or classic rule, not by {self.rule}")
        require_range("samples of delay", self.delay, 0, MAX_DELAY)
        if self.delay and not self.rule.TAKES_DELAY:
            raise InputError(f"--delay is for classic, hinge and averaged, and not {self.rule}")
        self.rule.check(self)

    @property
    def learns(self) -> bool:
        """Whether its weights can change. If not, it takes no labels and has no weight port."""
        return self.rule.LEARNS

    @property
    def takes_flags(self) -> bool:
        """Whether a sample comes with flags, and on a bus with a byte for its label."""
        return self.learns or self.frames is not None

    @property
    def has_bus(self) -> bool:
        return self.bus != NO_BUS

    @property
    def has_rate_shift(self) -> bool:
        """Whether a register can divide the rate by a power of two."""
        return self.has_bus and self.rule.LEARNS_FROM_STREAM

    @property
    def can_rescale(self) -> bool:
        """Whether registers can rewrite the scaling on the chip, and count the clipped inputs."""
        return self.has_bus and self.conditioning is not None

    @property
    def has_commands(self) -> bool:
        return self.learns or self.can_rescale

    @property
    def shuffles(self) -> bool:
        """Whether each epoch takes a fresh order."""
        return self.rule.shuffles(self)

    @property
    def label_values(self) -> int:
        """How many labels the ports can carry. A bus has a byte for one."""
        if not self.learns:
            return 0
        return 256 if self.has_bus else 1 << (self.classes - 1).bit_length()

    @property
    def storage(self) -> Storage:
        return self.rule.storage(self.weight_format)

    @property
    def count_format(self) -> Format:
        return self.rule.count_format

    @cached_property
    def initial_kept(self) -> Rows:
        return self.rule.initial_kept(self)

    @cached_property
    def sum_format(self) -> Format:
        return self.sum_format_for(self.storage.format)

    @cached_property
    def result_format(self) -> Format:
        """The format of the sums that come out with a result."""
        return self.rule.result_format(self.sum_format)

    @cached_property
    def gain(self) -> Fraction:
        return self.rule.gain(self)

    @property
    def lane_count(self) -> int:
        """Inputs, or tables, handled per clock: `lanes`, or the default."""
        if self.lanes is not None:
            return self.lanes
        if self.minimal:
            return self.inputs
        if self.serial:
            return 1
        for layer in self.layers:
            if layer.default_lanes:
                return layer.default_lanes
        if not self.learns:
            return self.inputs  # constant weights need no multipliers
        return max(1, min(self.inputs, MULTIPLIER_BUDGET // self.units))

    @property
    def units_at_once(self) -> int:
        """How many output units the circuit works on at the same time."""
        return 1 if self.serial else self.units

    @property
    def beats(self) -> int:
        """Clocks that the output units take over one sample."""
        return -(-self.features // self.lane_count)

    @cached_property
    def lanes_between_layers(self) -> tuple[int, ...]:
        """The values that enter each layer in one clock, and last those that enter the datapath."""
        lanes = [self.lane_count]
        for layer in reversed(self.layers):
            lanes.insert(0, 1 if self.serial else layer.lanes_in(lanes[0]))
        return tuple(lanes)

    @property
    def port_lanes(self) -> int:
        """Values of a sample that enter in one clock."""
        return self.lanes_between_layers[0]

    @property
    def port_beats(self) -> int:
        return -(-self.sensors // self.port_lanes)

    def _check_circuit(self) -> None:
        if self.bus not in BUSES:
            raise InputError(f"the bus must be one of {', '.join(BUSES)}, not {self.bus!r}")
        if self.stream_bits is not None and BUSES[self.bus] != "streams":
            raise InputError(f"--stream-bits needs --bus {' or '.join(buses_with('streams'))}")
        if self.stream_bits not in (None, *STREAM_BITS):
            widths = ", ".join(map(str, STREAM_BITS))
            raise InputError(f"--stream-bits must be one of {widths}, not {self.stream_bits}")
        if self.lanes is not None:
            require_range("lanes", self.lanes, 1, self.features)
        if self.pipeline is not None:
            require_range("pipeline stages", self.pipeline, 0, MAX_PIPELINE)
        require_range("counter bits", self.counter_bits, 2, 32)

    def _check_minimal(self) -> None:
        extras = {
            "--frozen": not self.learns,
            f"the {self.rule.NAME} rule": self.learns and type(self.rule) is not Classic,
            "a bus or a board": self.has_bus,
            "the on-chip trainer": self.memory,
            "--tables, --a-units or --frame": self.hidden_layers,
            "--raw-inputs": self.conditioning,
            "fewer --lanes than inputs": self.lane_count < self.inputs,
            "--pipeline stages": self.pipeline,
            "--delay": self.delay,
        }
        if extra := next((name for name, is_asked in extras.items() if is_asked), None):
            raise InputError(
                f"--minimal cannot go with {extra}: it is the classic rule in one clock, "
                "with seven ports"
            )

    def _check_serial(self) -> None:
        extras = {
            f"the {self.rule.NAME} rule": self.storage.vectors or self.rule.NEEDS_MEMORY,
            "--minimal": self.minimal,
            "more --lanes than one": self.lane_count > 1,
            "--pipeline": self.pipeline is not None,
            "--delay": self.delay,
        }
        if extra := next((name for name, is_asked in extras.items() if is_asked), None):
            raise InputError(
                f"--serial cannot go with {extra}: it is the classic or hinge rule, or a frozen "
                "core, with one multiplier and one sample at a time"
            )

    def _check_widths(self) -> None:
        x, w = self.input_format, self.weight_format
        rate_shift = MAX_RATE_SHIFT if self.has_rate_shift else 0
        widths = {
            "the sum": self.sum_format.bits,
            "the rate times an input": (self.gain.numerator << x.bits).bit_length(),
            "the rate's fraction": self.gain.denominator.bit_length() + rate_shift,
            "the bias's step": w.raw(self.rule.rate).bit_length() + 1,
            "the margin": (self.rule.margin or 0).bit_length() + 1,
        }
        for what, bits in widths.items():
            if bits > MAX_BITS:
                raise InputError(
                    f"too wide: with {x} inputs and {w} weights, {what} needs {bits} bits, "
                    f"and the model holds {MAX_BITS}. Use fewer input or weight bits."
                )
