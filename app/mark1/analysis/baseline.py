"""The software that a core's accuracy is held against."""

from typing import Any


def logistic_regression(*, balance: bool = False) -> Any:
    """scikit-learn's logistic regression, on standardised features."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    weights = "balanced" if balance else None
    return make_pipeline(StandardScaler(), LogisticRegression(class_weight=weights, max_iter=1000))
