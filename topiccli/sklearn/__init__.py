"""Estimators for scikit-learn, which the extra `sklearn` installs. docs/python.md shows them."""

from topiccli.sklearn.estimators import LDA, PLSA
from topiccli.sklearn.vectorizer import Vectorizer

__all__ = ["LDA", "PLSA", "Vectorizer"]
