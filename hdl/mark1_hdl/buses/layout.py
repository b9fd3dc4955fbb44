"""How samples and results lie in bytes, lowest first, on any bus."""

from mark1_golden import Format, Machine

LEARN, KEEP = 1, 2
"""A sample's flags."""
RESULT_HEAD = 2
"""A result is its class, a byte that is 1 if the sample updated, and then each unit's sum."""


def bytes_for(bits: int) -> int:
    return -(-bits // 8)


def room(form: Format) -> int:
    """The bits that a number takes when it has whole bytes to itself."""
    return 8 * bytes_for(form.bits)


def result_bytes(machine: Machine) -> int:
    return RESULT_HEAD + machine.units * room(machine.result_format) // 8


def result_fact(machine: Machine) -> str:
    sums = f"{machine.units} x {room(machine.result_format) // 8} bytes of sums"
    return f"a byte of class, a byte that is 1 after an update, and {sums}"
