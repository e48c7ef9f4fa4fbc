"""The one kind of error that is meant for the user's eyes."""


class TaggerError(Exception):
    """Something the user can put right. The message is one sentence that names the cause."""
