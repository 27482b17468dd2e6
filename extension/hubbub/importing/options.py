"""The named arguments of an import, and its result."""

import re
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

from hubbub import arguments
from hubbub.errors import HubbubError
from hubbub.tweets import periods

FIELDS = ("id", "created_at", "text", "author", "lang", "retweet_of")
YEARS = range(1970, 2200)


class Counts(NamedTuple):
    """What became of the records. The three add up to the number of records read."""

    imported: int
    duplicates: int
    rejected: int


@dataclass(frozen=True)
class Options:
    """Facts that the caller states instead of leaving them to be inferred."""

    id: str | None = None
    created_at: str | None = None
    text: str | None = None
    author: str | None = None
    lang: str | None = None
    retweet_of: str | None = None
    encoding: str | None = None
    timezone: str | None = None
    date_format: str | None = None
    year: int | None = None

    def __post_init__(self) -> None:
        if self.year is not None and self.year not in YEARS:
            raise HubbubError(
                f"{self.year} is not a year of tweets. Type it in full: year := 2020."
            )
        if self.encoding is not None:
            try:
                "".encode(self.encoding)
            except LookupError:
                raise HubbubError(
                    f"Unknown encoding '{self.encoding}'. Type one like encoding := 'gb18030'."
                ) from None
        if self.timezone is not None:
            periods.zone(self.timezone)

    @classmethod
    def from_keywords(cls, given: dict[str, Any]) -> Self:
        """Check Python's keyword arguments as SQL's are checked."""
        known = [each.name for each in fields(cls)]
        if unknown := [name for name in given if name not in known]:
            raise HubbubError(f"There is no option {unknown[0]}. Use any of {', '.join(known)}.")
        return cls(**arguments.check(cls, given))

    @property
    def one_date(self) -> str | None:
        """`created_at`, if it is a date for undated rows and not the name of a column."""
        return self.created_at if re.match(r"\d{4}-\d\d-\d\d", self.created_at or "") else None

    @property
    def columns(self) -> dict[str, str]:
        """The column named for each field, where one was named."""
        given = {field: getattr(self, field) for field in FIELDS}
        return {field: name for field, name in given.items() if name not in (None, self.one_date)}
