"""Documents to counts, and the corpus directory."""
