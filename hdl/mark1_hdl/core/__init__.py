"""The perceptron as on a blackboard: an accumulator, a comparator and an update unit.
`step_size` scales an input by the learning rate, for the update unit.

They have no clock, no pipeline and no trick. `minimal.py` joins them into a whole machine, and
they are the specification of the tuned blocks in fast/.
"""
