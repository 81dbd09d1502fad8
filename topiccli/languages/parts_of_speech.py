"""The parts of speech that a user can choose among."""

PARTS_OF_SPEECH = ("noun", "proper", "verb", "adjective")
