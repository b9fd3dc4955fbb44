"""The machine's description, its fixed-point formats and its bit-exact model."""

from mark1_golden.errors import InputError, Mark1Error, MissingToolError
from mark1_golden.fixed import Format, Raw
from mark1_golden.machine import Machine
from mark1_golden.rules import RULES, model_of
from mark1_golden.training import Run, train

__all__ = [
    "RULES",
    "Format",
    "InputError",
    "Machine",
    "Mark1Error",
    "MissingToolError",
    "Raw",
    "Run",
    "model_of",
    "train",
]
