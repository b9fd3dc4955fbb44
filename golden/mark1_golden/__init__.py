"""The machine's description, its fixed-point formats and its bit-exact model."""

from mark1_golden.errors import InputError, Mark1Error, MissingToolError, ToolError
from mark1_golden.fixed import Format, Raw
from mark1_golden.layers.association import Association
from mark1_golden.layers.conditioning import Conditioning
from mark1_golden.layers.frames import FrameUnits
from mark1_golden.layers.layer import Layer
from mark1_golden.layers.tables import Tables
from mark1_golden.machine import Machine
from mark1_golden.rules import RULES
from mark1_golden.rules.averaged import Averaged
from mark1_golden.rules.classic import Classic
from mark1_golden.rules.frozen import Frozen
from mark1_golden.rules.hinge import Hinge
from mark1_golden.rules.maxover import Maxover
from mark1_golden.rules.pocket import Pocket
from mark1_golden.rules.rule import Rule
from mark1_golden.rules.voted import Voted
from mark1_golden.trace import Run
from mark1_golden.training import model_of, train

__all__ = [
    "RULES",
    "Association",
    "Averaged",
    "Classic",
    "Conditioning",
    "Format",
    "FrameUnits",
    "Frozen",
    "Hinge",
    "InputError",
    "Layer",
    "Machine",
    "Mark1Error",
    "Maxover",
    "MissingToolError",
    "Pocket",
    "Raw",
    "Rule",
    "Run",
    "Tables",
    "ToolError",
    "Voted",
    "model_of",
    "train",
]
