"""The cores that mutants, coverage, proofs and gate-level simulation share.

They are small, and their counters are narrow, so that a short run reaches every bit. Three
beats are better than two, in which a fault that flips a bit on every beat undoes itself.
"""

from dataclasses import replace
from fractions import Fraction

import axi_bench
import mapped_bench
import uart_bench
from machines import frame_core
from mark1_golden import (
    Association,
    Averaged,
    Classic,
    Conditioning,
    Format,
    Frozen,
    Hinge,
    Machine,
    Maxover,
    Pocket,
    Voted,
)
from mark1_golden.layers.association import FIRING
from table_machines import table_machine

ROWS = 24


def _core(inputs=3, **options):
    usual = {"input_format": Format(4), "weight_format": Format(6), "counter_bits": 4}
    return Machine(inputs=inputs, **usual | options)


CORES = {
    "pipelined, ECP5": _core(family="ecp5"),
    "one clock": _core(pipeline=0, rule=Classic(margin=3)),
    "minimal": _core(minimal=True),
    "delayed": _core(5, lanes=2, delay=2),
    "folded, 3 classes": _core(7, lanes=3, classes=3, rule=Classic(rate=Fraction(3, 4))),
    "frozen": _core(rule=Frozen(), init=((23, -13, 7, -9),), lanes=2),
    "hinge, iCE40": _core(
        lanes=1,
        classes=3,
        input_format=Format(5, 2),
        weight_format=Format(13, 10),
        rule=Hinge(balance=True, class_counts=(2, 3, 5), spare_classes=1),
        family="ice40-ultraplus",
    ),
    "tables": table_machine(
        form=Format(4), weight_format=Format(6, 3), rule=Hinge(), lanes=2, counter_bits=4
    ),
    "serial, classic": _core(
        serial=True, rule=Classic(rate=Fraction(3, 4)), init=((23, -13, 7, -9),)
    ),
    "serial, hinge": _core(
        serial=True,
        classes=4,
        input_format=Format(5, 2),
        weight_format=Format(13, 10),
        rule=Hinge(spare_classes=1),
        family="ice40-ultraplus",
    ),
    "averaged": _core(5, rule=Averaged(count_bits=3, margin=None), lanes=2),
    "voted": _core(2, rule=Voted(vectors=4, count_bits=2, margin=None)),
    "pocket": _core(2, rule=Pocket(), memory=ROWS, lanes=1),
    "maxover": _core(
        3,
        lanes=2,
        input_format=Format(10),
        weight_format=Format(14, 4),
        rule=Maxover(),
        memory=8,
        counter_bits=13,
    ),
    "alpha, raw inputs": _core(
        7,
        input_format=FIRING,
        weight_format=Format(3),
        layers=(
            Conditioning(
                format=Format(6),
                gains=(3, 5, 6),
                offsets=(7, -20, 1),
                frac=4,
                scaled_format=Format(3),
            ),
            Association(
                sensors=3, format=Format(3), units=7, excitatory=2, inhibitory=1, span=(-4, 3)
            ),
        ),
    ),
    "frames": frame_core(3, 10, 3, 8, Format(4), lanes=2, weight_format=Format(9), counter_bits=4),
    "AXI": axi_bench.CORE,
    "AXI-Lite": replace(mapped_bench.CORE, bus="axi-lite"),
    "Wishbone": mapped_bench.CORE,
    "UART": uart_bench.CORE,
}
