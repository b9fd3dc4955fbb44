"""Carries out the COMMAND register."""

from myhdl import always_comb, always_seq

from mark1_golden import Machine
from mark1_hdl.buses.register_file import Causes, Fields
from mark1_hdl.buses.registers import WORD_BITS, Command
from mark1_hdl.parts.module import module
from mark1_hdl.parts.signals import Bit, Logic, bit, only_if, signed
from mark1_hdl.parts.wiring import pack, unpack
from mark1_hdl.ports import CorePorts

LOAD_WEIGHT, SET_RATE = Command.LOAD_WEIGHT.value, Command.SET_RATE.value
TRAIN, FORGET = Command.TRAIN.value, Command.FORGET.value
SET_SCALING = Command.SET_SCALING.value


@module
def commands(machine: Machine, core: CorePorts, csr: Fields, cause: Causes, drained: Bit) -> Logic:
    """Carries out the COMMAND register. The bus never waits for it: `busy` says when it is over.

    All but TRAIN and SET_SCALING are weight accesses, which wait for all earlier work to end.
    """
    weight_out = csr.halves("weight_out")
    weight = only_if(machine.learns, signed(WORD_BITS * max(1, len(weight_out))))
    has_weights, has_trainer, can_rescale = machine.learns, machine.memory > 0, machine.can_rescale
    due = bit("the earlier samples are in the core, so the command may go to it")
    training, scaling = bit("the command is TRAIN"), bit("it is SET_SCALING")
    arguments = {
        "weight_in": core.weight.wdata,
        "new_gain": core.scaling.gain,
        "new_offset": core.scaling.offset,
    }

    @always_comb
    def watch() -> None:
        training.next = has_trainer and csr.command == TRAIN
        scaling.next = can_rescale and csr.command == SET_SCALING
        cause.done.next = (
            core.weight.ready
            or core.train.ready
            or core.scaling.ready
            or (not has_weights and csr.busy and csr.command != SET_SCALING)
        )

    @always_comb
    def release() -> None:
        due.next = csr.busy and drained and not cause.done

    @always_seq(core.clk.posedge, core.rst)
    def sequence() -> None:
        if cause.command:
            csr.busy.next = True
        elif cause.done:
            csr.busy.next = False
        core.weight.valid.next = due and not (training or scaling)
        core.scaling.valid.next = due and scaling
        core.weight.write.next = csr.command == LOAD_WEIGHT
        core.train.valid.next = due and training
        core.memory_clear.next = has_trainer and core.weight.ready and csr.command == FORGET
        if core.weight.ready:
            weight.next = core.weight.rdata.signed()
        if core.weight.ready and csr.command == SET_RATE:
            core.rate_shift.next = csr.new_rate_shift

    return (
        watch,
        release,
        sequence,
        [pack(csr.halves(name), port) for name, port in arguments.items() if not port.is_fixed],
        unpack(weight, weight_out, WORD_BITS) if weight_out else [],
    )
