"""One pass over the stored samples: their numbers, in order or shuffled."""

from myhdl import always, always_comb, always_seq, block, modbv

from mark1_golden.shuffle import FEWEST_BITS, KEY_BITS, SECOND_KEY, first_key
from mark1_hdl.parts.signals import Bundle, Logic, Sig, bit, like, word
from mark1_hdl.parts.wiring import wire


def cursor_signals(number: Sig) -> Bundle:
    """`start` begins a pass, and `busy` is high from the next clock until its last number goes."""
    return Bundle(start=bit(), busy=bit(), valid=bit(), ready=bit(), number=like(number))


@block
def scrambler(
    clk: Sig, seed: int, restart: Sig, start: Sig, mask: Sig, place: Sig, number: Sig
) -> Logic:
    """Maps the places within `mask` one to one, by a key that changes with each `start`."""
    bits, seeded = len(place), first_key(seed)
    second_end = SECOND_KEY + bits
    key, coming = word(KEY_BITS), word(KEY_BITS)

    @always(clk.posedge)
    def xorshift() -> None:
        mixed = modbv(0)[KEY_BITS:]
        mixed[:] = coming ^ coming << 13
        mixed[:] = mixed ^ mixed >> 17
        if restart:
            coming.next = seeded
        elif start:
            key.next = coming
            coming.next = mixed ^ mixed << 5

    @always_comb
    def scramble() -> None:
        mixed = modbv(0)[bits:]
        mixed[:] = (place + key[bits:]) & mask
        mixed[:] = mixed ^ mixed >> 1
        mixed[:] = (mixed + (mixed << 2) + key[second_end:SECOND_KEY]) & mask
        number.next = mixed ^ mixed >> 3

    return xorshift, scramble


@block
def cursor(io: Bundle, out: Bundle, seed: int | None = None, restart: Sig = False) -> Logic:
    """With a `seed`, each pass takes a new order, and `restart` goes back to the first."""
    bits = len(out.number) if seed is None else max(len(out.number), FEWEST_BITS)
    place, last, end, number, drawn = (word(bits) for _ in range(5))
    running, held, moving = bit(), bit(), bit()

    @always_comb
    def find_last() -> None:
        last.next = io.memory_count - 1

    @always_comb
    def round_up() -> None:
        ones = modbv(0)[bits:]
        for i in range(bits):
            ones[i] = i < FEWEST_BITS or last >> i != 0
        end.next = ones

    @always_comb
    def offer() -> None:
        out.valid.next = held and drawn <= last
        out.number.next = drawn
        out.busy.next = running or held

    @always_comb
    def take() -> None:
        moving.next = out.ready or not out.valid

    @always_seq(io.clk.posedge, io.rst)
    def count() -> None:
        if out.start:
            running.next = True
            place.next = 0
        elif moving:
            held.next = running
            if running:
                drawn.next = number
                place.next = place + 1
                running.next = place != end

    if seed is None:
        order = [wire(last, end), wire(place, number)]
    else:
        order = [round_up, scrambler(io.clk, seed, restart, out.start, end, place, number)]
    return find_last, order, offer, take, count
