"""The rule that never learns: its weights are constants."""

from functools import partial

from mark1_hdl.fast.frozen.constant_weights import CONSTANT_WEIGHTS
from mark1_hdl.fast.frozen.datapath import frozen_datapath
from mark1_hdl.fast.frozen.pipeline import FrozenPipeline
from mark1_hdl.rules.circuit import RuleCircuit

FROZEN = RuleCircuit(
    datapath=partial(frozen_datapath, weights=CONSTANT_WEIGHTS),
    pipeline=FrozenPipeline.plan,
    memories=lambda pipeline: [],
    facts=lambda machine, pipeline: {
        "learning": "none: the weights are built in",
        **dict.fromkeys(("update", "rule", "weight access"), ""),
    },
)
