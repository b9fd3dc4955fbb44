"""Where the registers go behind tables, whichever way the samples are sequenced."""

from typing import TypeVar

from mark1_golden import Machine
from mark1_hdl.fast.pipelines import second_pass_kind
from mark1_hdl.fast.pipelines.pipeline import Needs, Pipeline
from mark1_hdl.fast.pipelines.placement import ADDER, BLOCK_RAM, COMPARATOR, GATE, place_registers

P = TypeVar("P", bound=Pipeline)


def table_pipeline(kind: type[P], needs: Needs, machine: Machine) -> P:
    levels, folded = (machine.lane_count - 1).bit_length(), machine.beats > 1
    path = [BLOCK_RAM, *[ADDER] * levels, ADDER + GATE if folded else COMPARATOR]
    cuts = place_registers(path, machine.pipeline)
    lookup_stages = 1 + (0 in cuts)
    return kind(
        machine=machine,
        needs=needs,
        stages=len(cuts),
        lookup_stages=lookup_stages,
        tree_cuts=tuple(cut for cut in cuts if cut),
        total_stages=int(folded),
        step_stages=lookup_stages,
    )


def learning_table_pipeline(needs: Needs, machine: Machine) -> Pipeline:
    return table_pipeline(second_pass_kind(machine, needs), needs, machine).looking_up()
