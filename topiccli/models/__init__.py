"""Counts to a model, and the model file."""
