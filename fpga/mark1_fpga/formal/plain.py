"""The plain blocks of hdl's core/, converted at a core's widths: the proofs' specification."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from mark1_fpga.formal.taps import Tap
from mark1_golden import Machine
from mark1_hdl.core.accumulator import accumulator
from mark1_hdl.core.comparator import comparator
from mark1_hdl.core.step_size import step_size
from mark1_hdl.core.update_unit import update_unit
from mark1_hdl.emit.convert import convert
from mark1_hdl.parts.signals import Logic, Sig, Signed, between, bit, fixed, signed, word

Wire = Tap | str
"""A signal of the core, or an expression in Verilog."""

SHIFT_BITS = 5


class PlainBlocks:
    """Each method gives the Verilog of an instance. Its outputs are wires, as in `name_total`."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.modules: list[str] = []
        """The Verilog of the instances' modules."""

    def multiplier(self, name: str, weight: Tap, feature: Tap, bits: int) -> str:
        """The accumulator with a single product, of two signals that are cut."""
        operands, total = [signed(weight.bits), signed(feature.bits)], signed(bits)
        block = accumulator(operands[:1], operands[1:], total)
        ports = {"weight": (operands[0], weight.cut), "feature": (operands[1], feature.cut)}
        return self._instance(name, block, ports, total=total)

    def accumulator(
        self, name: str, terms: Sequence[tuple[Wire, int]], bits: int, so_far: Wire
    ) -> str:
        """Each term is a weight of so many bits, and the constant that it is multiplied by."""
        earlier, total = (signed(self._machine.sum_format.bits) for _ in range(2))
        weights = [signed(bits) for _ in terms]
        block = accumulator(weights, [_constant(x) for _, x in terms], total, earlier)
        ports = {f"weight_{i}": (weights[i], wire) for i, (wire, _) in enumerate(terms)}
        return self._instance(name, block, ports | {"so_far": (earlier, so_far)}, total=total)

    def comparator(self, name: str, total: Wire, should_fire: Wire) -> str:
        summed, wanted, fires, wrong = signed(self._machine.sum_format.bits), bit(), bit(), bit()
        block = comparator(self._machine, summed, wanted, fires, wrong)
        ports = {"total": (summed, total), "should_fire": (wanted, should_fire)}
        return self._instance(name, block, ports, fires=fires, wrong=wrong)

    def update_unit(self, name: str, weight: Wire, step: Wire, step_bits: int, up: Wire) -> str:
        old, updated = (signed(self._machine.weight_format.bits) for _ in range(2))
        size, is_up, saturated = signed(step_bits), bit(), bit()
        block = update_unit(old, size, is_up, updated, saturated)
        ports = {"weight": (old, weight), "step": (size, step), "up": (is_up, up)}
        return self._instance(name, block, ports, updated=updated, saturated=saturated)

    def step_size(self, name: str, feature: Wire, shift: Wire) -> str:
        x = self._machine.input_format
        return self._step(name, self._machine.gain, between(x.lowest, x.highest), feature, shift)

    def step_of_one(self, name: str, shift: Wire) -> str:
        """For a weight whose input is always 1: a bias, or a weight in a table."""
        gain = self._machine.rule.rate * (1 << self._machine.weight_format.frac)
        return self._step(name, gain, between(0, 1), "2'sd1", shift)

    def _step(self, name: str, gain: Fraction, value: Signed, feature: Wire, shift: Wire) -> str:
        halvings, step = word(SHIFT_BITS), signed(len(value) + int(gain).bit_length() + 1)
        block = step_size(gain, value, halvings, step)
        ports = {"feature": (value, feature), "shift": (halvings, shift)}
        return self._instance(name, block, ports, step=step)

    def _instance(
        self, name: str, block: Logic, inputs: Mapping[str, tuple[Sig, Wire]], **outputs: Sig
    ) -> str:
        ports = dict(inputs) | {
            port: (signal, f"{name}_{port}") for port, signal in outputs.items()
        }
        named = [(port, signal) for port, (signal, _) in ports.items()]
        self.modules.append(convert(block, named, f"plain_{name}").verilog)
        wires = "".join(
            f"wire {'signed ' * isinstance(signal, Signed)}[{len(signal) - 1}:0] {name}_{port};\n"
            for port, signal in outputs.items()
        )
        connections = ", ".join(f".{port}({wire})" for port, (_, wire) in ports.items())
        return f"{wires}plain_{name} {name} ({connections});"


def _constant(value: int) -> Signed:
    return fixed(between(0, value), value)
