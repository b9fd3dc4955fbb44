"""What every stage in front of a core shares: it passes samples on, and keeps them in order with
weight accesses and training runs. Such a request closes the sample port between two samples, and
goes on to the core once the stage is empty.
"""

from myhdl import always_comb, block

from mark1_hdl.parts.signals import Bundle, Logic, Sig, like, word

TAGS = ("sample_label", "sample_learn", "sample_keep")
REQUESTS = ("weight_valid", "train_valid")


def inner_ports(io: Bundle, data_bits: int) -> Bundle:
    """The ports of what lies behind the stage. Those that the stage leaves alone are shared."""
    own = ("sample_valid", "sample_ready", *TAGS, *REQUESTS)
    signals = {name: like(getattr(io, name)) for name in own if hasattr(io, name)}
    return io.replace(sample_data=word(data_bits), **signals)


def pairs(names: tuple[str, ...], io: Bundle, core: Bundle) -> list[tuple[Sig, Sig]]:
    """Of these ports, each that the machine has: outside the stage, and inside."""
    return [(getattr(io, name), getattr(core, name)) for name in names if hasattr(io, name)]


@block
def request_gate(asked: Sig, empty: Sig, passed: Sig) -> Logic:
    @always_comb
    def gate() -> None:
        passed.next = asked and empty

    return gate


@block
def front(io: Bundle, core: Bundle, room: Sig, column: Sig, drained: Sig) -> Logic:
    """`column` counts the beats of the sample that is entering."""
    weight_valid, train_valid = (getattr(io, name, False) for name in REQUESTS)
    empty = like(drained)

    @always_comb
    def admit() -> None:
        io.sample_ready.next = room and not ((weight_valid or train_valid) and column == 0)

    @always_comb
    def watch() -> None:
        empty.next = drained and column == 0

    return admit, watch, [request_gate(a, empty, b) for a, b in pairs(REQUESTS, io, core)]
