"""Carries out the COMMAND register. The bus never waits for it: `busy` says when it is over.

Every command but TRAIN is a weight access, since that waits for all earlier work to end.
"""

from myhdl import always_comb, always_seq, block

from mark1_golden import Machine
from mark1_hdl.buses.registers import WORD_BITS, Command
from mark1_hdl.parts.signals import Bundle, Logic, Sig, bit, signed
from mark1_hdl.parts.wiring import pack, unpack

LOAD_WEIGHT, SET_RATE = Command.LOAD_WEIGHT.value, Command.SET_RATE.value
TRAIN, FORGET = Command.TRAIN.value, Command.FORGET.value


@block
def rate_command(core: Bundle, fields: Bundle) -> Logic:
    @always_seq(core.clk.posedge, core.rst)
    def set_rate() -> None:
        if core.weight_ready and fields.command == SET_RATE:
            core.rate_shift.next = fields.new_rate_shift

    return set_rate


@block
def trainer_commands(core: Bundle, code: Sig, due: Sig, training: Sig) -> Logic:
    @always_comb
    def decode() -> None:
        training.next = code == TRAIN

    @always_seq(core.clk.posedge, core.rst)
    def ask() -> None:
        core.train_valid.next = due and training
        core.memory_clear.next = core.weight_ready and code == FORGET

    return decode, ask


@block
def commands(machine: Machine, core: Bundle, fields: Bundle, causes: Bundle, drained: Sig) -> Logic:
    """`drained` says that the core has every sample that came before the command."""

    def halves(name: str) -> list[Sig]:
        return [signal for key, signal in vars(fields).items() if key in (name, f"{name}_high")]

    weight, due = signed(WORD_BITS * len(halves("weight_out"))), bit()
    training, trained = (bit(), core.train_ready) if machine.memory else (False, False)

    @always_comb
    def watch() -> None:
        causes.done.next = core.weight_ready or trained
        due.next = fields.busy != 0 and drained and not (core.weight_ready or trained)

    @always_seq(core.clk.posedge, core.rst)
    def sequence() -> None:
        if causes.command:
            fields.busy.next = 1
        elif causes.done:
            fields.busy.next = 0
        core.weight_valid.next = due and not training
        core.weight_write.next = fields.command == LOAD_WEIGHT
        if core.weight_ready:
            weight.next = core.weight_rdata.signed()

    return (
        watch,
        sequence,
        rate_command(core, fields) if machine.has_rate_shift else [],
        trainer_commands(core, fields.command, due, training) if machine.memory else [],
        pack(halves("weight_in"), core.weight_wdata),
        unpack(weight, halves("weight_out"), WORD_BITS),
    )
