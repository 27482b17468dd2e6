"""Bring every staged record's time to UTC, or reject the record."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa

from hubbub.db.executor import Executor
from hubbub.errors import HubbubError
from hubbub.importing.dates import Example, settle_dates
from hubbub.importing.layouts import BEIJING
from hubbub.importing.options import Options
from hubbub.importing.staging import Staged

CONFIRMING = 0.9  # the share of local times that ids must bear out, to tell their zone
DATES = pa.schema(
    {
        "file": pa.int32(),
        "spelling": pa.string(),
        "day": pa.date32(),
        "meridiem": pa.string(),
        "offset_minutes": pa.int32(),
    }
)


class Survey(NamedTuple):
    """Counts of one file's staged records, from `survey.sql`."""

    first_row: int
    records: int
    faulty: int
    timed: int
    unread: int
    guessed: int
    late_in_month: int
    day_first: int
    local: int
    confirmed: int
    shifted: int
    contradicted: int
    implausible: int
    nameless: int
    long_ids: int
    ending_in_zeros: int
    floating: int

    @property
    def dates_are_read(self) -> bool:
        """Guesses hold if some days are past the 12th, and all on the same side of the month."""
        if self.unread or not self.guessed:
            return not self.unread
        agree = self.late_in_month > 0 and self.day_first in (0, self.late_in_month)
        # Rejected records have guesses too, which must not tip what the ids are taken to tell.
        margins = self.confirmed - CONFIRMING * self.local, 2 * self.contradicted - self.timed
        return agree and not self.implausible and min(map(abs, margins)) >= 2 * self.faulty

    @property
    def ids_tell_zone(self) -> bool:
        """Whether the local times are those inside the tweets' ids, but for a zone's offset."""
        return self.confirmed > CONFIRMING * self.local

    @property
    def ids_are_rounded(self) -> bool:
        """A fifth of true ids end in a zero, and about half fit a float, but never all of many."""
        return max(self.ending_in_zeros, self.floating) > 0.95 * self.long_ids


def settle_times(
    executor: Executor, files: Sequence[Staged], options: Options
) -> dict[int, Survey]:
    """Returns what is known of each file that has any records."""
    surveys = _survey(executor)
    unknown_zones: dict[int, str] = {}
    if not all(survey.dates_are_read for survey in surveys.values()):
        unknown_zones = _read_dates(executor, files, options)
        surveys = _survey(executor)
    elif day_first := [number for number, survey in surveys.items() if survey.day_first]:
        executor.execute("importing/put_day_first", files=day_first)
        surveys = _survey(executor)
    zones: defaultdict[str | None, list[int]] = defaultdict(list)
    for file in files:
        survey = surveys.get(file.number)
        if survey is None or not survey.local:
            continue
        zone = options.timezone or file.fields.timezone
        if survey.ids_tell_zone and options.timezone is None:
            if survey.shifted:
                zones[None].append(file.number)
        elif zone is not None:
            zones[zone].append(file.number)
        elif file.number in unknown_zones:
            raise HubbubError(
                f"{file.name} has times in a zone that is not clear, such as "
                f"'{unknown_zones[file.number]}'. Name it, like timezone := 'America/Chicago'."
            )
    for zone, numbers in zones.items():
        executor.execute("importing/move_to_utc", timezone=zone, files=numbers)
    if any(each.timed < each.records or each.implausible for each in surveys.values()):
        executor.execute(
            "importing/times_from_ids",
            untimed=[number for number, each in surveys.items() if not each.timed],
            agreeing=[n for n, each in surveys.items() if 2 * each.contradicted < each.timed],
        )
        executor.execute("importing/reject_untimed")
    return surveys


def _survey(executor: Executor) -> dict[int, Survey]:
    return {file: Survey(*counts) for file, *counts in executor.rows("importing/survey")}


def _read_dates(executor: Executor, files: Sequence[Staged], options: Options) -> dict[int, str]:
    """Read the times that staging could not. Returns examples of those in an unknown zone."""
    examples: defaultdict[int, dict[str, Example]] = defaultdict(dict)
    for number, key, *example in executor.rows("importing/spellings"):
        examples[number][key] = Example(*example)
    dates, unknown_zones = [], {}
    for file in files:
        written = examples[file.number]
        month_first = file.fields.timezone == BEIJING
        for key, (day, read) in settle_dates(
            file.name, written, options, month_first=month_first
        ).items():
            row = (file.number, key, day, read.meridiem, read.offset_minutes)
            dates.append(dict(zip(DATES.names, row, strict=True)))
            if read.unknown_zone:
                unknown_zones[file.number] = written[key].written
    executor.execute("importing/read_dates", hubbub_dates=pa.Table.from_pylist(dates, DATES))
    return unknown_zones
