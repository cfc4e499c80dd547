"""Faults that an operator can mend."""


class OperatorError(Exception):
    """The server cannot start or a command cannot run. Shown as one line, with no traceback."""
