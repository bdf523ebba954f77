"""The one error that a user's input may cause."""


class InputError(Exception):
    """Input that cannot be used. The message names the file, the cause and the way out."""
