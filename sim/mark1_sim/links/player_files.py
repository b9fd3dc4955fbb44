"""The Verilog player, and the files that it reads and writes.

Every number has whole bytes to itself, so numpy packs and unpacks a block in one step. Verilog
reads and prints its highest bits first, so the fields below run from high to low.
"""

import binascii
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import jinja2
import numpy as np

from mark1_golden import Format, Machine, Raw
from mark1_hdl import core_ports
from mark1_sim.script import Record, Script
from mark1_sim.timing import CLOCK_NS, patience, settling_clocks

TOP = "mark1_player"


def _room(form: Format) -> np.dtype[np.generic]:
    return np.min_scalar_type((1 << form.bits) - 1).newbyteorder(">")


def _signed(values: np.ndarray, form: Format) -> Raw:
    spare = 64 - form.bits
    extended: Raw = values.astype(np.int64) << spare >> spare
    return extended


class PlayerFiles:
    def __init__(self, machine: Machine) -> None:
        self._machine = m = machine
        self._input, self._sum = _room(m.input_format), _room(m.sum_format)
        self._weight = _room(m.weight_format)
        self._beat = np.dtype(
            [("lanes", self._input, (m.lane_count,)), ("label", "u1"), ("learn", "u1")]
        )
        self._access = np.dtype(
            [("write", "u1"), ("load", ">i8"), ("input", ">u2"), ("unit", ">u2"), ("after", ">u4")]
        )
        self._result = np.dtype([("head", ">u8"), ("sums", self._sum, (m.units,))])
        self._answer = np.dtype([("beats", ">u4"), ("weight", ">u8")])

    def verilog(self, module: str) -> str:
        """The player, around the core called `module`."""
        m = self._machine
        ports = core_ports(replace(m, frozen=False, lanes=m.lane_count))
        source = files(__package__).joinpath("player.v.j2").read_text()
        template: jinja2.Template = jinja2.Template(
            source, trim_blocks=True, undefined=jinja2.StrictUndefined
        )
        return template.render(
            module=module,
            ports=ports,
            connected=core_ports(m),
            status=[port for port in ports if port.name.endswith("_count")],
            public=" /*verilator public_flat_rw*/",
            beat=self._beat,
            access=self._access,
            units=m.units,
            lanes=m.lane_count,
            beats=m.beats,
            label_bits=(m.classes - 1).bit_length(),
            input_bits=m.input_format.bits,
            input_room=self._input.itemsize * 8,
            sum_bits=m.sum_format.bits,
            sum_room=self._sum.itemsize * 8,
            weight_bits=m.weight_format.bits,
            weight_room=self._weight.itemsize * 8,
            clock_ns=CLOCK_NS,
            patience=patience(m),
            settling=settling_clocks(m),
        )

    def write(self, script: Script) -> int:
        """Write a block into the current folder. Returns its number of beats."""
        lanes, labels, learn = script.beats(self._machine)
        beats = np.empty(len(lanes), self._beat)
        beats["lanes"], beats["label"], beats["learn"] = lanes[:, ::-1], labels, learn
        beats.tofile("beats")
        rows = [
            (a.load is not None, a.load or 0, a.input, a.unit, a.after) for a in script.accesses
        ]
        np.array(rows, self._access).tofile("accesses")
        return len(beats)

    def read(self, fault: str | None) -> Record:
        m = self._machine
        results, answers = _log("results", self._result), _log("accesses", self._answer)
        trace = _log("trace", self._weight).reshape(-1, m.units * (m.lane_count + 1))
        head = results["head"].astype(np.int64)
        sums = _signed(results["sums"][:, ::-1], m.sum_format)
        return Record(
            np.column_stack([head >> 16, head >> 8 & 0xFF, head & 1, sums]),
            _signed(trace[:, ::-1], m.weight_format),
            np.column_stack([answers["beats"], _signed(answers["weight"], m.weight_format)]),
            fault,
        )


def _log(name: str, layout: np.dtype[np.generic]) -> np.ndarray:
    return np.frombuffer(binascii.unhexlify(Path(f"{name}.log").read_bytes()), layout)
