"""Errors that users can act on."""

import duckdb


class HubbubError(duckdb.InvalidInputException):
    """Says what was wrong and what to type. From SQL it arrives as its DuckDB base class."""


class CancelledError(HubbubError):
    def __init__(self) -> None:
        super().__init__("The call was cancelled. Nothing was changed.")


class LockedError(HubbubError):
    """Another process has the database open."""


class NoTweetsError(HubbubError):
    def __init__(self) -> None:
        super().__init__("There are no tweets with a time yet. CALL import_tweets('file') first.")


class ReadOnlyError(HubbubError):
    def __init__(self) -> None:
        super().__init__(
            "The database is read-only, and this call has something to store. "
            "Open it without read_only; stored results can be read either way."
        )


def first_line(error: Exception) -> str:
    """DuckDB's own message, without the query and the hints that follow it."""
    return str(error).partition("\n")[0].removeprefix("Invalid Input Error: ")
