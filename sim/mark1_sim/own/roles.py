"""Tells what each port of a user's module is for, from its name and its width."""

import re
from collections.abc import Callable
from itertools import groupby

from mark1_golden import Machine
from mark1_sim.own.module import DeclaredPort, Module

# Each is matched against the words of a name, so `valid` finds i_valid and dataValid too.
CLOCK, RESET = "a?(clk|clock)", "[as]?n?(rst|reset|clr|clear)[nb]?"
ACTIVE_LOW = "[nbl]|ni|[as]?n(rst|reset|clr|clear)|[as]?(rst|reset|clr|clear)[nb]"
LABEL = "label|target|desired|expected|teacher|truth|true"
LEARN = "train(ing)?|learn(ing)?|update"
START, ENABLE = "start|go|valid|vld", "en|ena|enable|ce"
DONE, READY, BUSY = "done|finish(ed)?|valid|vld", "ready|rdy|idle", "busy"
ANSWER = "y|out|output|class|result|pred(ict(ion|ed)?)?|fires?|answer|decision"
SETTING = "w|weights?|bias|threshold|theta|rate|lr|eta|alpha"


def has_word(name: str, pattern: str) -> bool:
    words = re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)
    return any(re.fullmatch(pattern, word.lower()) for word in words)


class Roles:
    """Each role is the name of a port, or None if no port plainly has it."""

    def __init__(self, machine: Machine, module: Module, taken: set[str]) -> None:
        """The ports in `taken` get no role."""
        self.left = {name: port for name, port in module.ports.items() if name not in taken}
        """The ports that have no role."""
        class_bits = (machine.classes - 1).bit_length()
        self.clock, self.reset = self._take("in", CLOCK), self._take("in", RESET)
        rising = [name for name in self.left if module.edges.get(name) == "posedge"]
        if not self.clock and len(rising) == 1:
            self.clock = rising[0]
            del self.left[self.clock]
        self.label = self._take("in", LABEL, bits=None)
        self.learn = self._take("in", LEARN)
        self.start = self._take("in", START) or self._take("in", ENABLE)
        self.inputs = self._take_inputs(machine.sensors)
        """One port that carries all of a sample's inputs, or a port for each, or none."""
        self.label = self.label or self._take("in", "[tdy]", class_bits)
        self.inputs = self.inputs or self._take_inputs(machine.sensors)
        self.done, self.ready = self._take("out", DONE), self._take("out", READY)
        self.busy = self._take("out", BUSY)
        self.answer = self._take("out", ANSWER, class_bits) or self._take("out", ".*", class_bits)

    @property
    def may_learn(self) -> bool:
        """Whether some port could bring a label."""
        return bool(self.label or self._unexplained_inputs())

    def _take(self, direction: str, pattern: str, bits: int | None = 1) -> str | None:
        def fits(port: DeclaredPort) -> bool:
            return port.direction == direction and bits in (None, port.bits) and not port.bounds

        names = [name for name, port in self.left.items() if fits(port) and has_word(name, pattern)]
        if len(names) != 1:
            return None
        del self.left[names[0]]
        return names[0]

    def _unexplained_inputs(self) -> list[str]:
        inputs = (name for name, port in self.left.items() if port.direction == "in")
        return [name for name in inputs if not has_word(name, SETTING)]

    def _take_inputs(self, count: int) -> list[str]:
        """A numbered family such as x1 and x2, or else ports of one width, or else a wide port."""
        names = self._unexplained_inputs()
        likenesses: list[Callable[[str], object]] = [
            lambda name: re.sub(r"\d+", "", name),
            lambda name: self.left[name],
        ]
        choices = [
            [family for family in _runs(names, likeness) if len(family) == count]
            for likeness in likenesses
        ]
        choices.append([[name] for name in names if _holds(self.left[name], count)])
        found = next((choice[0] for choice in choices if len(choice) == 1), [])
        for name in found:
            del self.left[name]
        return sorted(found, key=lambda name: [int(number) for number in re.findall(r"\d+", name)])


def _runs(names: list[str], likeness: Callable[[str], object]) -> list[list[str]]:
    return [list(run) for _, run in groupby(names, likeness)]


def _holds(port: DeclaredPort, count: int) -> bool:
    if port.bounds:
        return abs(port.bounds[0] - port.bounds[1]) + 1 == count
    return port.bits > 0 and port.bits % count == 0
