"""The ways to fit, one file each, and what several of them share."""
