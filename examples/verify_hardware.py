"""Train the simulated Verilog, and see that it learns the very weights that `fit` does."""

from sklearn.datasets import load_iris

from mark1 import FixedPointPerceptron

features, labels = load_iris(return_X_y=True)
perceptron = FixedPointPerceptron(epochs=5).fit(features, labels)
result = perceptron.verify(features, labels)

print(result)
assert result.match
assert result.weights == perceptron.coef_.tolist()
