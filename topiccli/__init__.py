"""Find the topics in Japanese text."""

__version__ = "1.0.0"
