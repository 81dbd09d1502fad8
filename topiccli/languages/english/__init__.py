"""English, by patterns and a dictionary of lemmas."""
