"""The largest machine that can be described."""

MAX_INPUTS = 16_384
MAX_CLASSES = 256
MAX_DELAY = 256
MAX_PIPELINE = 32
MAX_FRAC = 60
MAX_MEMORY = 65_536
MAX_STORED = 1 << 22
"""Numbers in any one of a core's memories. The largest FPGAs hold about this many."""
MAX_BITS = 62
"""The widest register or step. The model adds two such numbers in an int64 without wrapping."""
