"""Noticing any insert, update or delete among a period's tweets."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hubbub import periods
from hubbub.errors import HubbubError
from hubbub.periods import Period

if TYPE_CHECKING:
    from hubbub.session import Session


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

    def within(self, start: datetime, end: datetime) -> slice:
        return slice(*np.searchsorted(self.slots, np.array([start, end], "datetime64[us]")))

    def fingerprint(self, start: datetime, end: datetime) -> Fingerprint:
        part = self.within(start, end)
        return Fingerprint(int(self.tweets[part].sum()), int(self.checksums[part].sum()))


def fingerprint(session: "Session", period: Period) -> Fingerprint:
    """Of all tweets in the period. Sub-periods of the called period need no further scan."""
    return _survey(session, period.start, period.end).fingerprint(period.start, period.end)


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
    if seen["start"] is None:
        return  # The procedure will say what is wrong with the period.
    start, end = datetime.fromisoformat(seen["start"]), datetime.fromisoformat(seen["end"])
    theirs = Fingerprint(seen["tweets"], seen["checksum"])
    changes = session.database.source_changes[session.catalog]
    if _survey(session, start, end).fingerprint(start, end) == theirs:
        return
    if seen["transaction"] < changes.replaced_at:
        return
    if seen["transaction"] < changes.appended_at:
        # The caller's transaction predates an import, so compare the rows that it can see.
        rows = session.rows("source/fingerprint", start=start, end=end, last=seen["last_position"])
        if rows[0] == theirs or (theirs.tweets and seen["last_position"] is None):
            return
    raise HubbubError(
        "Your transaction sees other tweets than are committed, and procedures read only "
        "committed rows. COMMIT first (or ROLLBACK), then call again."
    )


def _survey(session: "Session", start: datetime, end: datetime) -> Survey:
    known = session.survey
    if known and known.start <= start and end <= known.end:
        return known
    columns = session.table("source/survey", start=start, end=end).columns
    session.survey = Survey(start, end, *(column.to_numpy() for column in columns))
    return session.survey
