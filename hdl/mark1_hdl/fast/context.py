"""What the blocks of a pipelined core have in common, so that it travels as one argument."""

from mark1_hdl.fast.pipelines.flow import Control, Flow
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.parts.signals import Bundle, Clock
from mark1_hdl.ports import CorePorts


class Context(Bundle):
    """A module that takes this gets a port only for each of its signals that the module uses.

    If it `restores`, the pipeline goes through every row of weights after a reset.
    """

    def __init__(self, pipeline: Pipeline, io: CorePorts, restores: bool = True) -> None:
        self.machine, self.pipeline = pipeline.machine, pipeline
        self.clock, self.io = Clock(io.clk, io.rst), io
        self.control = Control()
        self.signs = pipeline.sign_signals()
        self.flow = Flow(
            self.machine,
            pipeline.needs.deciding(self.machine),
            restores=restores,
            is_delayed=pipeline.delays_updates,
            prepares=pipeline.prepares_updates,
        )
