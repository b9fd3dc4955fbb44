"""A core with a serial line on a board: a reset at power-up and from a button, and two LEDs."""

from myhdl import always, always_comb, always_seq, block

from mark1_fpga.boards.board import Board
from mark1_golden import Machine
from mark1_hdl import Port, top_ports
from mark1_hdl.parts.signals import Bundle, Logic, Sig, bit, word
from mark1_hdl.ports import port_signals
from mark1_hdl.top import with_bus
from mark1_hdl.verilog.convert import convert
from mark1_hdl.verilog.header import header
from mark1_hdl.verilog.quick import quick_elaboration

MODULE = "mark1_board"
PORTS = [
    Port("clk", "in", None, "the board's oscillator"),
    Port("button_n", "in", None, "low resets the core"),
    Port("rx", "in", None, "from the host"),
    Port("tx", "out", None, "to the host"),
    Port("led_on", "out", None, "lit once the core is out of reset"),
    Port("led_reply", "out", None, "lit for a moment by each reply"),
]
RESET_CLOCKS = 255
"""An iCE40's block RAM is not to be trusted for the first few microseconds."""
GLOW_BITS = 20


@block
def zero_at_power_up(age: Sig, unsettled: Sig, pressed: Sig) -> Logic:
    """MyHDL gives initial values to all registers or to none, and only these have no reset."""

    @always(age)
    def stand_in() -> None:
        pass

    return stand_in


zero_at_power_up.verilog_code = "initial {$age, $unsettled, $pressed} = 0;"


@block
def power_on_reset(pins: Bundle, rst: Sig) -> Logic:
    age, unsettled, pressed = word(RESET_CLOCKS.bit_length()), bit(), bit()

    @always(pins.clk.posedge)
    def wake() -> None:
        unsettled.next = not pins.button_n
        pressed.next = unsettled
        rst.next = age != RESET_CLOCKS
        if pressed:
            age.next = 0
        elif age != RESET_CLOCKS:
            age.next = age + 1

    return zero_at_power_up(age, unsettled, pressed), wake


@block
def high(clk: Sig, pin: Sig) -> Logic:
    @always(clk.posedge)
    def hold() -> None:
        pin.next = True

    return hold


@block
def board_top(machine: Machine, board: Board, pins: Bundle) -> Logic:
    io = port_signals(top_ports(machine)).replace(clk=pins.clk, rx=pins.rx, tx=bit())
    glow, brightest = word(GLOW_BITS), (1 << GLOW_BITS) - 1
    lit, bit_clocks = board.lit, board.bit_clocks

    @always_comb
    def connect() -> None:
        io.bit_clocks.next = bit_clocks
        pins.tx.next = io.tx
        pins.led_on.next = io.rst != lit
        pins.led_reply.next = (glow != 0) == lit

    @always_seq(io.clk.posedge, io.rst)
    def fade() -> None:
        if not io.tx:
            glow.next = brightest
        elif glow != 0:
            glow.next = glow - 1

    held = [high(pins.clk, getattr(pins, name)) for name in board.held_high]
    return power_on_reset(pins, io.rst), connect, fade, held, with_bus(machine, io)


def board_verilog(machine: Machine, board: Board) -> str:
    """The module `MODULE`, for a machine whose bus is the serial line."""
    ports = PORTS + [Port(name, "out", None, "always high") for name in board.held_high]
    pins = port_signals(ports)
    with quick_elaboration():
        top = board_top(machine, board, pins)
    return header(machine, MODULE, ports) + convert(top, pins, MODULE)
