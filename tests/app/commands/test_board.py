"""The host's code, through pseudo-terminals that these tests make, against simulated boards."""

import os
import random
import re
from contextlib import nullcontext
from dataclasses import replace
from itertools import product

import pytest

import mark1
from mark1.design.prepare import describe
from mark1_driver import serial_line
from mark1_driver.host import Deframer, framed, with_crc
from mark1_fpga.boards import BOARDS, bitstream
from mark1_fpga.boards.board_top import MODULE, PORTS, board_verilog
from mark1_fpga.flow.netlist import gate_level
from mark1_hdl.buses.registers import identity
from mark1_hdl.buses.uart import protocol
from mark1_sim.boards.virtual_board import virtual_board
from mark1_tools.signature import is_ours

QUICK = replace(BOARDS["icebreaker"], baud=12_000_000)
PATIENT = "--timeout 60"


def test_a_virtual_board_trains_on_the_chip(cli_json):
    result = cli_json("board and --port virtual --on-chip")
    assert (result["match"], result["weights"], result["bias"]) == (True, [[2, 1]], [-2])


def test_a_virtual_board_takes_a_serial_core(cli_json):
    result = cli_json("board and --port virtual --serial")
    assert (result["match"], result["weights"], result["bias"]) == (True, [[2, 1]], [-2])


def test_one_board_serves_all_the_data_that_fits_it_and_refuses_the_rest(cli, cli_json):
    with mark1.virtual_board("watermelon", lanes=1) as port:
        assert cli_json(f"board or --port {port} {PATIENT}")["weights"] == [[1, 1]]
        for line, reason in {
            "iris": "has 2 inputs and 2 classes, and this run needs 4 inputs and 3 classes",
            "watermelon --scale standard": "has 7-bit unsigned inputs",
            "watermelon --rate 0.5": "weights",
            "watermelon --on-chip": "room for 0 samples",
            "watermelon --fire ge": "another rule",
        }.items():
            assert reason in cli(f"board {line} --port {port} {PATIENT}", 2).stderr
        assert cli_json(f"board and --epochs 99999 --port {port} {PATIENT}")["weights"] == [[2, 1]]


def test_a_faulty_board_is_a_mismatch(cli_json):
    verilog = board_verilog(describe("and", bus="uart").machine, QUICK)
    assert verilog.count("update_count + 32'd1;") == 1
    faulty = verilog.replace("update_count + 32'd1;", "update_count + 32'd2;")
    with virtual_board(faulty, MODULE, PORTS, QUICK.bit_clocks) as port:
        result = cli_json(f"board and --port {port} {PATIENT}", 1)
    assert "update_count: expected 10, got 20" in result["failure"]


@pytest.mark.signoff
def test_the_synthesised_netlist_learns_watermelon(cli_json):
    gates = gate_level(board_verilog(describe("watermelon", bus="uart").machine, QUICK), MODULE)
    assert "SB_LUT4" in gates.partition(f"module {MODULE}")[2]
    with virtual_board(gates, MODULE, PORTS, QUICK.bit_clocks) as port:
        result = cli_json(f"board watermelon --port {port} {PATIENT}")
    assert (result["match"], result["weights"], result["bias"]) == (True, [[15, -148]], [-8])


class Liar(serial_line.SerialLine):
    """Its frames are intact. It has the identity that it is given, and all else is noise."""

    def __init__(self, machine, identity, noise):
        self.sizes, self.identity, self.noise = protocol.reply_bodies(machine), identity, noise

    async def send(self, data):
        number, operation, argument, *_ = Deframer().feed(data)[0]
        body = self.noise(self.sizes[operation % (1 << protocol.FLAGS_AT)])
        if operation == protocol.READ and argument in self.identity:
            body = self.identity[argument].to_bytes(protocol.WORD_BYTES, "little")
        self.reply = framed(with_crc(bytes([number, protocol.OK]) + body))

    async def receive(self):
        return self.reply


@pytest.mark.parametrize("kind", ["", "--on-chip"])
def test_a_board_that_talks_nonsense_never_matches(cli, monkeypatch, kind):
    machine, pick = describe("and", bus="uart", on_chip=bool(kind)).machine, random.Random(0)
    true = {register.offset: register.value for register in identity(machine)}

    def line_with(claimed, noise):
        line = nullcontext(Liar(machine, claimed, noise))
        monkeypatch.setattr(serial_line, "opened", lambda *_: line)
        return f"board and {kind} --epochs 2 --port liar"

    for noise in bytes, *[pick.randbytes] * 8:
        assert "DOES NOT MATCH" in cli(line_with(true, noise), 1).stdout
    for offset, value in product(list(true)[1:], [0, 2**32 - 1]):
        assert cli(line_with(true | {offset: value}, bytes), 2).stderr.startswith("error: ")


def test_a_dead_board(cli):
    ends = os.openpty()
    try:
        line = f"board and --port {os.ttyname(ends[1])} --timeout 0.01"
        assert "does not answer" in cli(line, 1).stderr
    finally:
        for end in ends:
            os.close(end)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("board and --port missing", "No such file"),
        ("board and --port plain-file", "not a serial port"),
        ("board and --port virtual --baud 0", "--baud"),
        ("board and --port virtual --baud 9600", "no baud rate"),
        ("board and --port virtual --bus axi", "--bus uart"),
        ("build and --board ulx3s --device 99k --out out", "25k, 12k, 45k, 85k"),
        ("build and --board icebreaker --out plain-file/out", "cannot write"),
    ],
)
def test_bad_input(cli, tmp_path, line, reason):
    (tmp_path / "plain-file").write_text("")
    assert reason in cli(line, 2).stderr


def test_build_replaces_only_its_own_pin_file(cli, tmp_path):
    pins = tmp_path / "mark1_board.pcf"
    pins.write_text("set_io clk 20\n")
    assert "did not write" in cli("build and --board icebreaker --out .", 2).stderr
    pins.write_text(BOARDS["icebreaker"].pin_file(BOARDS["icebreaker"].target(None)))
    assert is_ours(pins)


@pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)
def test_every_port_of_a_boards_top_has_a_pin(board):
    verilog = board_verilog(describe("and", bus="uart").machine, board)
    ports = re.findall(
        r"^ +(?:input|output) +\w+ +(\w+)", verilog.partition("\n);")[0], re.MULTILINE
    )
    assert sorted(ports) == sorted(board.pins | board.held_high)
    assert board.clock_hz % board.baud == 0


def test_a_core_that_misses_the_boards_clock_gives_no_bitstream(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(BOARDS, "icebreaker", replace(BOARDS["icebreaker"], clock_hz=400_000_000))
    monkeypatch.setattr(bitstream, "SEEDS", (1,))
    refusal = cli("build and --frozen --board icebreaker --out out", 2).stderr
    assert "whose clock is 400 MHz" in refusal
    assert not (tmp_path / "out").exists()
