"""One pass over the stored samples: their numbers, in order or shuffled."""

from myhdl import always, always_comb, always_seq, block

from mark1_golden.shuffle import FEWEST_BITS, KEY_BITS, SECOND_KEY, first_key
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Bit, Bundle, Logic, Word, bit, like, word
from mark1_hdl.parts.wiring import pack, wire
from mark1_hdl.ports import CorePorts


class Pass(Bundle):
    def __init__(self, number: Word) -> None:
        self.start = bit("begins a pass over the stored samples")
        self.busy = bit("high from the next clock until the pass's last number is taken")
        self.valid = bit("a sample's number is on offer")
        self.ready = bit("the number is taken")
        self.number = like(number, "the sample's number")


@module
def scrambler(
    clk: Bit, seed: int, restart: Bit, start: Bit, mask: Word, place: Word, number: Word
) -> Logic:
    """Shuffles with no table and no multiplier: a key gives each position its own number.

    The keys are Marsaglia's xorshift32 sequence.

    restart: go back to the first key
    start: take the next key
    mask: one less than the power of two that holds all the samples
    place: a count, from 0 to `mask`
    number: the number at that place
    """
    bits, seeded = len(place), first_key(seed)
    key, next_key, shifted_once, shifted_twice = (word(KEY_BITS) for _ in range(4))
    added, folded, multiplied = (word(bits) for _ in range(3))

    @always_comb
    def shift_once() -> None:
        shifted_once.next = wrapped(next_key ^ next_key << 13)
        added.next = (place + key[bits:]) & mask

    @always_comb
    def shift_twice() -> None:
        shifted_twice.next = shifted_once ^ shifted_once >> 17
        folded.next = added ^ added >> 1

    @always_comb
    def multiply() -> None:
        multiplied.next = (
            wrapped(folded + (folded << 2) + key[SECOND_KEY + bits : SECOND_KEY]) & mask
        )

    @always_comb
    def fold() -> None:
        number.next = multiplied ^ multiplied >> 3

    @always(clk.posedge)
    def change_key() -> None:
        if restart:
            next_key.next = seeded
        elif start:
            key.next = next_key
            next_key.next = wrapped(shifted_twice ^ shifted_twice << 5)

    return (
        shift_once,
        shift_twice,
        multiply,
        fold,
        change_key,
        probes(start=start, mask=mask, place=place, key=key, second_key=SECOND_KEY),
        probes(added=added, folded=folded, multiplied=multiplied, number=number),
    )


@block
def round_up(last: Word, mask: Word) -> Logic:
    """All ones, up to the highest one of `last`."""
    ones = [bit() for _ in range(len(mask))]

    @always_comb
    def spread() -> None:
        for i in range(len(ones)):
            ones[i].next = i < FEWEST_BITS or last >> i != 0

    return spread, pack(ones, mask)


@module
def cursor(
    io: CorePorts, order: Pass, seed: int | None = None, restart: Bit | None = None
) -> Logic:
    """Offers the number of each stored sample once: in order, or in a new order for each pass.

    restart: go back to the first order
    place: the position in the pass, counted from 0
    last: the last stored sample's number
    drawn: the number on offer
    held: `drawn` is valid
    """
    bits = len(order.number) if seed is None else max(len(order.number), FEWEST_BITS)
    place, last, last_place, number, drawn = (word(bits) for _ in range(5))
    running, held, moving = bit(), bit(), bit()

    @always_comb
    def find_last() -> None:
        last.next = wrapped(io.memory_count - 1)

    @always_comb
    def offer() -> None:
        """A number past the last sample is skipped."""
        order.valid.next = held and drawn <= last
        order.number.next = wrapped(drawn)
        order.busy.next = running or held

    @always_comb
    def take() -> None:
        moving.next = order.ready or not order.valid

    @always_seq(io.clk.posedge, io.rst)
    def count() -> None:
        if order.start:
            running.next = True
            place.next = 0
        elif moving:
            held.next = running
            if running:
                drawn.next = number
                place.next = place + 1
                running.next = place != last_place

    if seed is None or restart is None:
        numbering = [wire([last, place], [last_place, number])]
    else:
        numbering = [
            round_up(last, last_place),
            scrambler(io.clk, seed, restart, order.start, last_place, place, number),
        ]
    published = probes(order=order, place=place, drawn=drawn, running=running, held=held)
    return find_last, numbering, offer, take, count, published, probes(last_place=last_place)
