"""The perceptron with one multiplier: the plain blocks, two RAMs and a state machine.

Start at `datapath.py`, which is the block diagram, and `sequencer.py`, which is the state machine.
"""

from dataclasses import replace

from mark1_golden import InputError, Machine


def serial_version(machine: Machine) -> Machine | None:
    """The serial core that gives the same results, if this machine can have one."""
    try:
        return replace(machine, serial=True, lanes=None, pipeline=None)
    except InputError:
        return None
