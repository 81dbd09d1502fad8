"""The error that users are meant to read."""


class InputError(Exception):
    """Bad input or a failure. The message names the file, the place, the cause and the fix."""


class NoDocuments(InputError):
    """There is nothing to do, which a nightly job may expect."""
