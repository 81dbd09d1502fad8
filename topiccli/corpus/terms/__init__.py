"""The rules by which words become terms."""
