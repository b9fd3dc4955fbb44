"""The rule that never learns: its weights are constants."""

from mark1_hdl.fast.frozen.datapath import frozen_datapath
from mark1_hdl.fast.frozen.pipeline import FrozenPipeline
from mark1_hdl.rules.circuit import RuleCircuit

FROZEN = RuleCircuit(
    datapath=frozen_datapath,
    pipeline=FrozenPipeline.plan,
    facts=lambda machine, pipeline: {
        "learning": "none: the weights are built in",
        **dict.fromkeys(("update", "rule", "weight access"), ""),
    },
)
