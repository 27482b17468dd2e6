"""Turns what can go wrong into one line."""

import re

import duckdb

from hubbub.errors import HubbubError

# Arrow raises OSError for a query that fails after its first rows.
USER_ERRORS = (HubbubError, duckdb.Error, OSError)


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"Error: {error.filename}: {error.strerror}."
    # Only the parser counts lines from the start of the script.
    place = r" (line \1)" if isinstance(error, duckdb.ParserException) else ""
    message = re.sub(r"\n+LINE (\d+):.*", place, str(error), flags=re.DOTALL)
    message = re.sub(r"^(Invalid Input|Catalog|Binder|Parser|Conversion|IO) Error: ", "", message)
    return "Error: " + " ".join(line.strip() for line in message.splitlines() if line.strip())
