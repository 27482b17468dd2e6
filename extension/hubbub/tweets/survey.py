"""One pass over a period's tweets, which tells their extent and notices any change to them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from hubbub.errors import HubbubError, NoTweetsError
from hubbub.tweets import periods
from hubbub.tweets.entities import Entity, column_for
from hubbub.tweets.periods import QUARTER_HOUR, Period
from hubbub.tweets.scanner import Scanner
from hubbub_udfs.compiled import Ints

MAX_UNITS = 5_000


class Fingerprint(NamedTuple):
    """The rows' number and the sum of their hashes. (XOR would miss texts swapped between ids.)"""

    tweets: int
    checksum: int


class Survey:
    """The source's rows by quarter of an hour, which add up to any day in any time zone.

    It scans only when asked about a time that it has not covered yet.
    """

    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.languages: dict[Period, Ints] = {}
        """The tweets by their language's number, in the periods that have been sampled."""
        self._covered = datetime.max, datetime.min
        self._columns: dict[str, np.ndarray[Any, Any]] = {}

    def slots(self, start: datetime, end: datetime) -> dict[str, np.ndarray[Any, Any]]:
        """The columns of `source/survey` for the quarters of an hour that have tweets."""
        if start < self._covered[0] or self._covered[1] < end:
            parts = list(self.scanner.scan("Checking", partial(_survey, start, end)))
            whole = pa.concat_tables(parts)
            if parts[1:]:
                whole = self.scanner.sql.table("source/add_surveys", surveys=whole)
            self._columns = {name: whole[name].to_numpy() for name in whole.column_names}
            self._covered = start, end
        bounds = np.array([start, end], "datetime64[us]")
        rows = slice(*np.searchsorted(self._columns["slot"], bounds))
        return {name: column[rows] for name, column in self._columns.items()}

    def between(self, start: datetime, end: datetime) -> Fingerprint:
        """Of all that any entity depends on."""
        slots = self.slots(start, end)
        return Fingerprint(int(slots["tweets"].sum()), int(slots["hubbub_hash_all"].sum()))

    def fingerprint(self, period: Period, entity: Entity | None = None) -> Fingerprint:
        """Of the period's rows, with the columns that the entity's filters read."""
        slots = self.slots(period.start, period.end)
        read = [column_for("hash", name) for name in entity.condition_columns] if entity else []
        checksum = sum(int(slots[name].sum()) for name in ("hubbub_hash", *read) if name in slots)
        return Fingerprint(int(slots["tweets"].sum()), checksum)

    def fewest_in_a_script(self, period: Period) -> int:
        """Of the tweets that take under and over 1.5 bytes a character, the smaller number."""
        wide = int(self.slots(period.start, period.end)["wide"].sum())
        return min(wide, self.fingerprint(period).tweets - wide)

    def resolve(self, text: str, timezone: str = "UTC") -> Period:
        """Parse a period, narrowing `'all'` to the days from the first tweet to the last."""
        period = periods.parse(text, timezone)
        if period.text != "all":
            return period
        slots = self.slots(period.start, period.end)["slot"]
        if not len(slots):
            raise NoTweetsError
        days = replace(period, start=slots[0].item(), end=slots[-1].item() + QUARTER_HOUR).by("day")
        return replace(days, grain="range")

    def units(self, whole: Period, most: int = MAX_UNITS) -> list[Period]:
        """Those of a period's units that have tweets. The others cost nothing, however many."""
        slots = self.slots(whole.start, whole.end)["slot"]
        units: list[Period] = []
        while len(slots):
            if len(units) == most:
                raise HubbubError(
                    f"{whole.first_day} to {whole.last_day} has more than {most:,} "
                    f"{whole.grain}s with tweets, the limit for one call. "
                    "Use a shorter period or a coarser grain."
                )
            units.append(whole.unit_at(slots[0].item()))
            slots = slots[max(1, np.searchsorted(slots, np.datetime64(units[-1].end))) :]
        return units

    def blocks(
        self, parts: Sequence[Period], most_tweets: int, most_parts: int | None = None
    ) -> Iterator[list[Period]]:
        """Runs of periods that hold no more than so many tweets, unless one alone does."""
        block: list[Period] = []
        for part in parts:
            tweets = self.fingerprint(periods.span([*block[:1], part])).tweets
            if block and (tweets > most_tweets or len(block) == most_parts):
                yield block
                block = []
            block.append(part)
        if block:
            yield block


def _survey(start: datetime, end: datetime, scanner: Scanner) -> pa.Table:
    return scanner.sql.table("source/survey", start=start, end=end)
