"""Accuracy on gas sensors that drift, with learning off and with few or many labels to learn from.

    make bench ONLY=drift GAS="first.csv later.csv"

The data is the Gas Sensor Array Drift Dataset of the UCI Machine Learning Repository (Vergara,
Vembu, Ayhan, Ryan, Homer and Huerta, 2012). It is for research only, so nothing here fetches it:

    https://archive.ics.uci.edu/dataset/224/gas+sensor+array+drift+dataset

Make two CSV files from its batches. A row has each of the 16 sensors' steady readings, divided by
32 and rounded, and then the gas. first.csv is batch 1. later.csv is batches 2 to 6, 8 and 9 in
order, shuffled within each. Another shuffle gives somewhat different figures.
"""

import sys

import mark1
from figures import cells, heading

CORES = {
    "default": {},
    "`--tables 128`": {"tables": 128},
    "`--rule classic`": {"rule": "classic"},
    "`--rule averaged`": {"rule": "averaged"},
    "`--rule averaged --forget 64`": {"rule": "averaged", "forget": 64},
}


def accuracies(first, later, options):
    model = mark1.train(first, **options).model
    few, every = mark1.adapt(model, later, label_every=10), mark1.adapt(model, later)
    return every.frozen_accuracy, few.accuracy, every.accuracy


def main(first, later):
    heading("core", "learning off", "one row in ten labelled", "every row labelled")
    for title, options in CORES.items():
        print(cells(title, *(f"{share:.1%}" for share in accuracies(first, later, options))))


if __name__ == "__main__":
    if sys.argv[1:]:
        main(*sys.argv[1:])
    else:
        print(f"Skipped, because no data was named.\n\n{__doc__}")
