"""What is known of a user's top module."""

from typing import NamedTuple


class DeclaredPort(NamedTuple):
    direction: str
    """in, out, inout or ref."""
    bits: int
    """Of an array, the bits of one element. 0 for a port that has none, such as an interface."""
    signed: bool = False
    bounds: tuple[int, int] | None = None
    """The left and the right index, if the port is an unpacked array."""


class Module(NamedTuple):
    name: str
    ports: dict[str, DeclaredPort]
    edges: dict[str, str]
    """posedge or negedge, for each name on whose edge the design acts."""
