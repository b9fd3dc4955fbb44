"""Where weights live: in a register if a lane has one, in RAM if it has one for each beat."""

from myhdl import always, always_comb, block

from mark1_hdl.parts.delay import delay, register
from mark1_hdl.parts.ram import ram, rom
from mark1_hdl.parts.signals import Bundle, Clock, Logic, Sig, bit, like
from mark1_hdl.parts.wiring import wire
from mark1_hdl.schedule import Schedule


@block
def weight_register(
    clock: Clock, initial: int, update: Sig, moved: Sig, load: Sig, loaded: Sig, weight: Sig
) -> Logic:
    """Takes `moved` on an update, `loaded` on a load, and `initial` on reset.

    `moved` is zero outside an update, and `loaded` is zero outside a load.
    """

    enable = bit()

    @always_comb
    def decide() -> None:
        enable.next = clock.advance and (update or load)

    @always(clock.clk.posedge)
    def store() -> None:
        if clock.rst:
            weight.next = initial
        elif enable:
            weight.next = moved | loaded

    return decide, store


@block
def weight_ram(
    clock: Clock,
    schedule: Schedule,
    initial: tuple[int, ...],
    read_row: Sig,
    write: Bundle,
    moved: Sig,
    load: Sig,
    loaded: Sig,
    weight: Sig,
    written: Sig | None = None,
) -> Logic:
    """`weight` follows `read_row` by one step. `written` is the last value written.

    A RAM has no reset, so the sequencer walks every row afterwards with `write.restore` high.
    """
    enable, data = bit(), like(weight)
    logic = [
        ram(
            clock.clk,
            len(initial),
            enable,
            write.row,
            data,
            clock.advance,
            read_row,
            weight,
            schedule.block_ram,
        ),
    ]
    if written is not None:
        logic.append(register(clock.clk, enable, data, written))
    restored = 0
    if any(initial):
        looked_up, original, restored = like(weight), like(weight), like(weight)

        @always_comb
        def restore() -> None:
            restored.next = original if write.restore else 0

        logic += [
            rom(clock.clk, initial, clock.advance, read_row, looked_up),
            delay(clock, looked_up, original, schedule.step_stages),
            restore,
        ]

    @always_comb
    def choose() -> None:
        enable.next = clock.advance and (write.update or write.restore or load)
        data.next = moved | loaded | restored

    return logic, choose


@block
def weight_store(
    clock: Clock,
    schedule: Schedule,
    initial: tuple[int, ...],
    read_row: Sig,
    write: Bundle,
    moved: Sig,
    load: Sig,
    loaded: Sig,
    weight: Sig,
    old: Sig,
    written: Sig | None = None,
) -> Logic:
    """One lane's weights. `weight` goes with the beat in the sum, `old` with the one in update."""
    if len(initial) == 1:
        return (
            weight_register(clock, initial[0], write.update, moved, load, loaded, weight),
            wire(weight, old),
            [] if written is None else wire(weight, written),
        )
    return (
        weight_ram(clock, schedule, initial, read_row, write, moved, load, loaded, weight, written),
        delay(clock, weight, old, schedule.step_stages),
    )
