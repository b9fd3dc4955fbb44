"""The estimates of `mark1 tune` beside `mark1 synth`, and the LUT weights that fit these cores.

Run it after a change to the circuit, and put the weights in `mark1_fpga.flow.estimate`. It routes
every core, so `make bench` leaves it out.
"""

import numpy as np
from scipy.optimize import nnls

import mark1
from figures import cells, heading
from mark1.output.command_line import option_words
from mark1_fpga.flow.estimate import Parts, estimated, parts_of
from mark1_fpga.flow.targets import TARGETS

ECP5, UP5K, HX8K = "ecp5-25k", "ice40-up5k", "ice40-hx8k"
RAW = {"bus": "wishbone", "raw_inputs": True, "lanes": 1}
CORES = [  # part, inputs, classes, the options of train, those of synth
    *(
        (part, *shape, {"rule": rule}, {})
        for part in (ECP5, UP5K)
        for shape in [(4, 2), (12, 4)]
        for rule in ("classic", "averaged", "hinge")
    ),
    (HX8K, 4, 2, {}, {}),
    (HX8K, 6, 4, {"rule": "classic"}, {}),
    *((part, 8, 2, {"tables": 16}, {}) for part in (ECP5, UP5K)),
    (ECP5, 30, 2, {"tables": 128}, {}),
    (UP5K, 30, 2, {"tables": 32}, {}),
    (ECP5, 4, 2, {}, {"bus": "axi"}),
    *((part, 12, 4, {}, circuit) for part in (ECP5, UP5K) for circuit in (RAW, {"frozen": True})),
]


def blobs(inputs, classes):
    features, labels = np.random.default_rng(inputs).normal(size=(400, inputs)), np.arange(400)
    features[:, 0] += labels % classes
    return (100 * features).round(), labels % classes


def main():
    costs = (f"{cost}{kind}" for cost in ("LUTs", "DSPs", "RAMs") for kind in (", estimate", ""))
    heading("part", "inputs", "classes", "options", *costs)
    shares = []
    for part, inputs, classes, training, circuit in CORES:
        model = mark1.train(blobs(inputs, classes), **training).model
        core = mark1.synth(model=model, target=part, **circuit)
        guess = estimated(core.machine, TARGETS[part])
        pairs = guess.luts, core.luts, guess.dsps, core.dsps, guess.brams, core.brams
        options = " ".join(option_words(training | circuit))
        print(cells(part, inputs, classes, options, *pairs), flush=True)
        shares.append(np.array(parts_of(core.machine, TARGETS[part])) / core.luts)
    weights, _ = nnls(np.array(shares), np.ones(len(shares)))
    print(f"\nThe least relative error is with {Parts(*weights.round(1).tolist())}.")


if __name__ == "__main__":
    main()
