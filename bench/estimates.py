"""The estimates of `mark1 tune` beside synthesis, and the LUT weights that fit these cores.

Run it after a change to the circuit, and put the weights in `mark1_fpga.flow.estimate`. It
synthesises every core, so `make bench` leaves it out.
"""

import numpy as np
from scipy.optimize import nnls

import mark1
from figures import cells, heading
from mark1.design.prepare import describe
from mark1.output.command_line import option_words
from mark1_fpga.flow.estimate import Parts, estimated, parts_of
from mark1_fpga.flow.synthesis import packed_area
from mark1_fpga.flow.targets import TARGETS
from mark1_hdl import to_verilog, top_ports

ECP5, UP5K, HX8K = "ecp5-25k", "ice40-up5k", "ice40-hx8k"
CLASSIC, AVERAGED, HINGE = ({"rule": rule} for rule in ("classic", "averaged", "hinge"))
SERIAL, ONE_LANE, RAW = {"serial": True}, {"lanes": 1}, {"raw_inputs": True}
WISHBONE, AXI_LITE, AXI, UART = ({"bus": bus} for bus in ("wishbone", "axi-lite", "axi", "uart"))
FITTED = [  # part, inputs, classes, the options of train, those of synth
    (UP5K, 24, 5, HINGE, SERIAL),
    (UP5K, 24, 5, HINGE, SERIAL | WISHBONE | RAW),
    (UP5K, 12, 4, HINGE, ONE_LANE | WISHBONE),
    (ECP5, 24, 5, HINGE, SERIAL | WISHBONE),
    (ECP5, 12, 4, HINGE, ONE_LANE | AXI_LITE | RAW),
    (UP5K, 8, 2, CLASSIC, SERIAL | UART),
    (ECP5, 4, 2, HINGE, AXI),
    (UP5K, 4, 2, CLASSIC, WISHBONE),
    (ECP5, 16, 2, CLASSIC, SERIAL),
    (ECP5, 6, 3, AVERAGED, ONE_LANE | UART),
    (UP5K, 8, 2, {"tables": 16}, WISHBONE),
    (ECP5, 8, 3, {"tables": 32}, SERIAL | AXI),
    (ECP5, 8, 3, CLASSIC, {"lanes": 4}),
    (UP5K, 4, 2, HINGE, {}),
    (ECP5, 8, 2, {"tables": 16}, {}),
    (UP5K, 6, 3, CLASSIC, ONE_LANE | AXI),
    (UP5K, 4, 2, AVERAGED, {"lanes": 2}),
    (ECP5, 8, 3, HINGE, {"frozen": True} | WISHBONE),
    (UP5K, 12, 4, HINGE, {"frozen": True} | SERIAL | WISHBONE),
    (HX8K, 4, 2, CLASSIC, {"lanes": 2}),
]
CHECKED = [
    (UP5K, 32, 7, HINGE, SERIAL | UART),
    (ECP5, 13, 3, HINGE, {"lanes": 3} | WISHBONE),
    (UP5K, 10, 2, HINGE, {"lanes": 2} | AXI_LITE | RAW),
    (ECP5, 40, 10, CLASSIC, SERIAL | AXI_LITE | RAW),
    (UP5K, 9, 3, AVERAGED, ONE_LANE | WISHBONE),
    (ECP5, 10, 3, {"tables": 16}, {"lanes": 2} | UART),
]
"""These take no part in the fit."""


def blobs(inputs, classes):
    features, labels = np.random.default_rng(inputs).normal(size=(400, inputs)), np.arange(400)
    features[:, 0] += labels % classes
    return (100 * features).round(), labels % classes


def trained_core(part, inputs, classes, training, circuit):
    model = mark1.train(blobs(inputs, classes), **training).model
    return describe(None, model=model, target=part, **circuit).machine


def compare(cores):
    """Prints a table. Returns, for each core, its parts for each LUT that it takes."""
    costs = (f"{cost}{kind}" for cost in ("LUTs", "DSPs", "RAMs") for kind in (", estimate", ""))
    heading("part", "inputs", "classes", "options", *costs)
    shares = []
    for part, inputs, classes, training, circuit in cores:
        core, target = trained_core(part, inputs, classes, training, circuit), TARGETS[part]
        area = packed_area(to_verilog(core), "mark1", top_ports(core), target)
        guess = estimated(core, target)
        pairs = guess.luts, area.luts, guess.dsps, area.dsps, guess.brams, area.brams
        options = " ".join(option_words(training | circuit))
        print(cells(part, inputs, classes, options, *pairs), flush=True)
        shares.append(np.array(parts_of(core, target)) / area.luts)
    return np.array(shares)


def main():
    weights, _ = nnls(compare(FITTED), np.ones(len(FITTED)))
    print(f"\nThe least relative error is with {Parts(*weights.round(1).tolist())}.")
    compare(CHECKED)


if __name__ == "__main__":
    main()
