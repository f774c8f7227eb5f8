"""Failures that a user can act on. Each carries the exit code that a scheduler sees."""


class LexbootError(Exception):
    """Bad input or settings. The message is a line or two: what is wrong, where, and what to change."""

    exit_code = 1


class StoreBusyError(LexbootError):
    """Another writer holds the store."""

    exit_code = 3


class DamagedInputError(LexbootError):
    """The job stored all that it could read, but a file is incomplete or too many documents are broken."""

    exit_code = 4


class SetupError(LexbootError):
    """The machine or the cluster failed: no Java, no Delta jars, a full disk, a lost executor."""

    exit_code = 5
