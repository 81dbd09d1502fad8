"""The error that users are meant to read."""


class InputError(Exception):
    """Bad input or a failure. The message names the file, the place, the cause and the fix."""
