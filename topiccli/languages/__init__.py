"""Text to words, and to sentences."""
