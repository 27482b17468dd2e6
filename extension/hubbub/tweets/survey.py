"""One pass over a period's tweets, which tells their extent and notices any change to them."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from hubbub import periods
from hubbub.errors import HubbubError
from hubbub.periods import Period
from hubbub.tweets import parquet_views

if TYPE_CHECKING:
    from hubbub.core.session import Session


class Fingerprint(NamedTuple):
    """The rows' number and the sum of their hashes. (XOR would miss texts swapped between ids.)"""

    tweets: int
    checksum: int


@dataclass(frozen=True)
class Survey:
    """Fingerprints by quarter of an hour, which add up to any day in any time zone."""

    start: datetime
    end: datetime
    slots: NDArray[np.datetime64]
    tweets: NDArray[np.int64]
    checksums: NDArray[np.uint64]
    latin: NDArray[np.int64]
    chinese: NDArray[np.int64]

    def within(self, start: datetime, end: datetime) -> slice:
        return slice(*np.searchsorted(self.slots, np.array([start, end], "datetime64[us]")))

    def fingerprint(self, start: datetime, end: datetime) -> Fingerprint:
        part = self.within(start, end)
        return Fingerprint(int(self.tweets[part].sum()), int(self.checksums[part].sum()))


def fingerprint(session: "Session", period: Period) -> Fingerprint:
    """Of all tweets in the period. Sub-periods of the called period need no further scan."""
    return _survey(session, period.start, period.end).fingerprint(period.start, period.end)


def blocks(
    session: "Session", parts: Sequence[Period], most_tweets: int, most_parts: int | None = None
) -> Iterator[list[Period]]:
    """Runs of periods that hold no more than so many tweets, unless one alone does."""
    block: list[Period] = []
    for part in parts:
        tweets = fingerprint(session, periods.span([*block[:1], part])).tweets
        if block and (tweets > most_tweets or len(block) == most_parts):
            yield block
            block = []
        block.append(part)
    if block:
        yield block


def count_scripts(session: "Session", period: Period) -> tuple[int, int]:
    """Roughly how many of all the period's tweets are in Latin script, and how many in Chinese."""
    survey = _survey(session, period.start, period.end)
    part = survey.within(period.start, period.end)
    return int(survey.latin[part].sum()), int(survey.chinese[part].sum())


def resolve(session: "Session", text: str, timezone: str = "UTC") -> Period:
    """Parse a period, narrowing `'all'` to the days from the first tweet to the last."""
    period = periods.parse(text, timezone)
    if period.text != "all":
        return period
    survey = _survey(session, period.start, period.end)
    slots = survey.slots[survey.within(period.start, period.end)]
    if not len(slots):
        raise HubbubError("There are no tweets with a time yet. CALL import_tweets('file') first.")
    first, last = (periods.local_day(slot.item(), timezone) for slot in (slots[0], slots[-1]))
    return replace(period, first_day=first, last_day=last)


def check_caller(session: "Session", seen: dict[str, Any]) -> None:
    """Refuse to answer from other tweets than the caller sees in its own transaction."""
    start, end = datetime.fromisoformat(seen["start"]), datetime.fromisoformat(seen["end"])
    theirs = Fingerprint(seen["tweets"], seen["checksum"])
    changes = session.database.source_changes[session.catalog]
    if view := parquet_views.find(session, session.source):
        # Everyone sees the same files, so only the views can differ, and neither side hashes rows.
        digests = (hashlib.md5(sql.encode(), usedforsecurity=False) for sql in view.definitions)
        if all(digest.hexdigest() in seen["views"] for digest in digests):
            return
    elif _survey(session, start, end).fingerprint(start, end) == theirs:
        return
    if seen["transaction"] < changes.replaced_at:
        return
    # Rows that were appended after the caller's statement began, or by an import after its
    # transaction began, are not the caller's doing. So compare the rows before those.
    predates_import = seen["transaction"] < changes.appended_at
    last = seen["last_position"] if predates_import else seen["size"] and seen["size"] - 1
    if not view and (predates_import or last is not None):
        rows = session.rows("source/fingerprint", start=start, end=end, last=last)
        if rows[0] == theirs or (theirs.tweets and last is None):
            return
    raise HubbubError(
        "Your transaction sees other tweets than are committed, and procedures read only "
        "committed rows. COMMIT first (or ROLLBACK), then call again. "
        "If another connection has just changed them, calling again is enough."
    )


def _survey(session: "Session", start: datetime, end: datetime) -> Survey:
    known = session.survey
    if known and known.start <= start and end <= known.end:
        return known
    parts = list(session.scan("Checking", partial(_survey_here, start, end)))
    whole = (
        session.table("source/add_surveys", surveys=pa.concat_tables(parts))
        if parts[1:]
        else parts[0]
    )
    session.survey = Survey(start, end, *(column.to_numpy() for column in whole.columns))
    return session.survey


def _survey_here(start: datetime, end: datetime, session: "Session") -> pa.Table:
    return session.table("source/survey", start=start, end=end)
