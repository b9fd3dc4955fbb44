"""Fit a classifier, and write it out as Verilog with its weights built in."""

from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split

from mark1 import FixedPointPerceptron

features, labels = load_breast_cancer(return_X_y=True)
train_x, test_x, train_y, test_y = train_test_split(features, labels, random_state=0)
perceptron = FixedPointPerceptron(margin=4).fit(train_x, train_y)

print(f"held-out accuracy: {perceptron.score(test_x, test_y):.1%}")
print(perceptron.generate("build/screening", name="screening", frozen=True))
