"""The start of a fit: what many short chains agree on."""
