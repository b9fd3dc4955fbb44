"""The Verilog player, and the files that it reads and writes.

Every number is padded to whole bytes, so numpy packs and unpacks a block in one step. Verilog
reads and prints its highest bits first, so the fields below run from high to low.
"""

import binascii
from dataclasses import replace
from pathlib import Path
from string import hexdigits

import numpy as np

from mark1_golden import Format, Machine, Raw, Voted
from mark1_golden.state import word_format
from mark1_hdl import core_ports
from mark1_hdl.ports import traced_weights, with_all_ports
from mark1_sim.bench.job import Waves
from mark1_sim.bench.script import RECORD_ROWS, Ending, Fault, Record, Script
from mark1_sim.bench.timing import settling_clocks, timeout_clocks
from mark1_sim.links import render

WATCHED = {
    **dict.fromkeys(("sample_ready", "result_valid", "weight_ready"), Fault.UNKNOWN_FLAG),
    **dict.fromkeys(("trace_valid", "trace_result", "train_ready"), Fault.UNKNOWN_FLAG),
    **dict.fromkeys(("result_sums", "result_class", "result_updated"), Fault.UNKNOWN_RESULT),
}
"""The outputs that may be behind each fault. The player numbers them from 1."""
FILES = "beats", "accesses", "results.log", "trace.log", "accesses.log", "ports.log"


def _container(form: Format) -> np.dtype[np.generic]:
    return np.min_scalar_type((1 << form.bits) - 1).newbyteorder(">")


def _signed(values: np.ndarray, form: Format) -> Raw:
    spare = 64 - form.bits
    extended: Raw = values.astype(np.int64) << spare >> spare
    return extended


class PlayerFiles:
    def __init__(self, machine: Machine) -> None:
        self._machine = m = machine
        self._input, self._sum = _container(m.sensor_format), _container(m.result_format)
        self._weight = _container(m.weight_format)
        self._beat = np.dtype(
            [("lanes", self._input, (m.port_lanes,)), ("label", "u1"), ("flags", "u1")]
        )
        where_and_when = [("input", ">u2"), ("unit", ">u2"), ("after", ">u4")]
        what = [("vector", ">u2"), ("write", "u1"), ("load", ">i8")]
        self._access = np.dtype(what + where_and_when)
        self._result = np.dtype([("head", ">u8"), ("sums", self._sum, (m.units,))])
        self._answer = np.dtype([("beats", ">u4"), ("weight", ">u8")])

    def verilog(self, module: str) -> str:
        """The player, around the core called `module`."""
        m = self._machine
        connected = core_ports(m)
        # The player has every port that any core has, and connects those that this one has.
        fullest = Machine(
            inputs=1, input_format=Format(1), weight_format=Format(1), rule=Voted(), memory=1
        )
        parallel = replace(with_all_ports(m), serial=False)
        every = core_ports(fullest) + core_ports(parallel) + connected
        ports = list({port.name: port for port in every}.values())
        return render(
            "player.v.j2",
            module=module,
            endings=Ending,
            faults=Fault,
            ports=ports,
            connected=connected,
            visible=[port for port in ports if port.name.endswith(("_count", "_converged"))],
            watched=WATCHED,
            drawn=self._drawn(),
            beat=self._beat,
            access=self._access,
            units=m.units,
            serial=m.serial,
            traced=traced_weights(m),
            port_lanes=m.port_lanes,
            second_flag="sample_first" if m.frames else "sample_keep",
            readback_bits=word_format(m).bits,
            record_rows=RECORD_ROWS,
            label_bits=(m.classes - 1).bit_length(),
            input_bits=m.sensor_format.bits,
            input_padded=self._input.itemsize * 8,
            sum_bits=m.result_format.bits,
            sum_padded=self._sum.itemsize * 8,
            weight_bits=m.weight_format.bits,
            weight_padded=self._weight.itemsize * 8,
            timeout=timeout_clocks(m),
            settling=settling_clocks(m),
        )

    def write(self, script: Script) -> int:
        """Write a block into the current folder. Returns its number of beats."""
        for name in FILES:  # On ext4, a file that is written over is flushed to the disk.
            Path(name).unlink(missing_ok=True)
        lanes, labels, flags = script.beats(self._machine)
        beats = np.empty(len(lanes), self._beat)
        beats["lanes"], beats["label"], beats["flags"] = lanes[:, ::-1], labels, flags
        beats.tofile("beats")
        rows = [
            (a.vector, a.load is not None, a.load or 0, a.input, a.unit, a.after)
            for a in script.accesses
        ]
        np.array(rows, self._access).tofile("accesses")
        return len(beats)

    def read(self, fault: str | None, training: bool) -> Record:
        m = self._machine
        results, answers = _log("results", self._result), _log("accesses", self._answer)
        trace = _log("trace", self._weight).reshape(-1, traced_weights(m))
        head = results["head"].astype(np.int64)
        sums = _signed(results["sums"][:, ::-1], m.result_format)
        return Record(
            np.column_stack([head >> 16, head >> 8 & 0xFF, head & 1, sums]),
            _signed(trace[:, ::-1], m.weight_format),
            np.column_stack([answers["beats"], _signed(answers["weight"], word_format(m))]),
            fault,
            training,
        )

    def read_ports(self) -> tuple[list[int], Waves]:
        """The clocks of the last block, and the streams' ports in each, if they were logged."""
        rows = [line.split() for line in Path("ports.log").read_text().splitlines()]
        waves = {
            name: [int(row[n], 16) if set(row[n]) <= set(hexdigits) else None for row in rows]
            for n, name in enumerate(self._drawn(), 1)
        }
        return [int(row[0]) for row in rows], waves

    def _drawn(self) -> list[str]:
        names = (port.name for port in core_ports(self._machine))
        return [name for name in names if name.startswith(("sample_", "result_"))]


def _log(name: str, layout: np.dtype[np.generic]) -> np.ndarray:
    return np.frombuffer(binascii.unhexlify(Path(f"{name}.log").read_bytes()), layout)
