"""Chooses the formats that the user did not give. See docs/sizing.md."""

from mark1.design.sizing.inputs import Extent, plain_format, widened
from mark1.design.sizing.start import Start
from mark1.design.sizing.weights import size_machine

__all__ = ["Extent", "Start", "plain_format", "size_machine", "widened"]
