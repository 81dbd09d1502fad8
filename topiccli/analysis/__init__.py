"""A model and documents to tables."""
