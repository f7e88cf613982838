"""The error that the ``slr`` command shows as a message, without a traceback."""


class UserError(Exception):
    """An error that the user can correct. The message names the cause and the remedy."""
