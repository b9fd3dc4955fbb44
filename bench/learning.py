"""Hinge beside logistic regression, and tables beside gradient boosting, on held-out real data.

Logistic regression has standardised features. Boosting is scikit-learn's
HistGradientBoostingClassifier with 60 rounds, and stops early on shuttle. The rules' constants were
chosen on other splits of these sets.
"""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

import mark1
import real_data
from figures import cells, heading
from mark1.analysis.baseline import logistic_regression

TABLES, BOOSTING_ROUNDS = 128, 60


def compare(train, test):
    boosting = HistGradientBoostingClassifier(max_iter=BOOSTING_ROUNDS, random_state=0)
    return (
        logistic_regression().fit(*train).score(*test),
        mark1.train(train, test=test).test_accuracy,
        boosting.fit(*train).score(*test),
        mark1.train(train, test=test, tables=TABLES).test_accuracy,
    )


def main():
    heading("data", "logistic regression", "hinge", "gradient boosting", f"{TABLES} tables")
    rows = []
    for name in real_data.NAMES:
        runs = [compare(*split) for split in real_data.splits(*real_data.load(name))]
        rows.append(100 * np.mean(runs, axis=0))
        print(cells(name, *(f"{percent:.1f}" for percent in rows[-1])), flush=True)

    logistic, hinge, boosting, tables = (f"{mean:.1f}%" for mean in np.mean(rows, axis=0))
    titles = "mark1's bit-exact model", "accuracy", "scikit-learn, in floating point", "accuracy"
    heading(*titles, left=len(titles))
    print(cells("hinge rule, the default for data files", hinge, "logistic regression", logistic))
    print(
        cells(
            f"{TABLES} learned lookup tables, with no multiplier",
            tables,
            "gradient boosting",
            boosting,
        )
    )


if __name__ == "__main__":
    main()
