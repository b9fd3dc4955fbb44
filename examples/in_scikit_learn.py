"""Use the machine as any other classifier: here, search for the best word length and margin."""

from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mark1 import FixedPointPerceptron

features, labels = load_wine(return_X_y=True)
pipeline = make_pipeline(StandardScaler(), PCA(5), FixedPointPerceptron(epochs=20))
grid = {"fixedpointperceptron__input_bits": [5, 8], "fixedpointperceptron__margin": [0, 4]}
search = GridSearchCV(pipeline, grid).fit(features, labels)

print(f"{search.best_score_:.1%} with {search.best_params_}")
