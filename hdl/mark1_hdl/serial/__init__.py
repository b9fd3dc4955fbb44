"""The perceptron with one multiplier: the plain blocks, two RAMs and a state machine.

Start at `datapath.py`, which is the block diagram, and `sequencer.py`, which is the state machine.
"""
