"""Where a table's weights lie. Table t is in lane t % lanes, and is read in beat t // lanes.

A lane has one memory. A word of it is every unit's weight for one address of one table, and its
place is the beat's number above the address. Spare lanes of the last beat get a table of zeros.
"""

import numpy as np

from mark1_golden import Machine
from mark1_hdl.parts.signals import Word, below, word

Contents = tuple[int, ...]
"""The words of one lane's memory."""


def depth_of(machine: Machine) -> int:
    return machine.beats << machine.feature_format.bits


def width_of(machine: Machine) -> int:
    return machine.units * machine.weight_format.bits


def place_signal(machine: Machine, meaning: str = "") -> Word:
    return below(depth_of(machine), meaning)


def word_signal(machine: Machine, meaning: str = "") -> Word:
    return word(width_of(machine), meaning)


def initial_contents(machine: Machine) -> list[Contents]:
    """For each lane."""
    bits, lanes = machine.weight_format.bits, machine.lane_count
    words = np.zeros(lanes * depth_of(machine), object)
    for unit, (*weights, _) in enumerate(machine.init or ()):
        words[: machine.inputs] += np.array(weights, object) % (1 << bits) << unit * bits
    by_beat = words.reshape(machine.beats, lanes, -1)
    return [tuple(by_beat[:, lane].ravel()) for lane in range(lanes)]
