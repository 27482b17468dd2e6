"""Bring every staged record's time to UTC, or reject the record."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from hubbub.errors import HubbubError
from hubbub.importing.dates import Example, settle_dates
from hubbub.importing.layouts import BEIJING
from hubbub.importing.mapping import WEIBO_IDS
from hubbub.importing.options import Options
from hubbub.importing.staging import Staged
from hubbub.results.call import Call


class Survey(NamedTuple):
    """What one file's staged records show. `survey.sql` says what each means."""

    has_faults: bool
    dates_are_read: bool
    is_day_first: bool
    has_local_times: bool
    ids_tell_zone: bool
    ids_disagree: bool
    has_gaps: bool
    has_times: bool
    ids_hold_times: bool
    lacks_ids: bool
    ids_are_rounded: bool


def settle_times(call: Call, files: Sequence[Staged], options: Options) -> dict[int, Survey]:
    """Returns what is known of each file that has any records."""
    surveys, unknown_zones = _survey(call), {}
    if not all(survey.dates_are_read for survey in surveys.values()):
        unknown_zones = _read_dates(call, files, options)
        surveys = _survey(call)
    elif day_first := [number for number, survey in surveys.items() if survey.is_day_first]:
        call.sql.execute("importing/put_day_first", files=day_first)
        surveys = _survey(call)
    zones: defaultdict[str | None, list[int]] = defaultdict(list)
    timed_by_ids: dict[int, int | None] = {}
    for number, fields, _, _ in (file for file in files if file.number in surveys):
        survey = surveys[number]
        if survey.ids_tell_zone and not (options.timezone and survey.has_local_times):
            zones[None] += [number] * survey.ids_disagree
            if survey.ids_disagree and not survey.has_local_times:
                call.notes.add("Times that were hours away from those in their ids were corrected.")
        elif survey.has_local_times and (zone := options.timezone or fields.timezone):
            zones[zone].append(number)
        elif number in unknown_zones:
            raise HubbubError(
                f"{fields.name} has times in a zone that is not clear, such as "
                f"'{unknown_zones[number]}'. Name it, like timezone := 'America/Chicago'."
            )
        if survey.has_gaps:
            least = WEIBO_IDS if survey.ids_hold_times else None
            timed_by_ids[number] = least if survey.has_times else fields.least_timed_id
    for zone, numbers in zones.items():
        if numbers:
            call.sql.execute("importing/move_to_utc", timezone=zone, files=numbers)
    if timed_by_ids:
        values = {"files": list(timed_by_ids), "least_ids": list(timed_by_ids.values())}
        call.sql.execute("importing/fill_or_reject_untimed", **values)
    return surveys


def _survey(call: Call) -> dict[int, Survey]:
    return {file: Survey(*facts) for file, *facts in call.sql.rows("importing/survey")}


def _read_dates(call: Call, files: Sequence[Staged], options: Options) -> dict[int, str]:
    """Read the times that staging could not. Returns examples of those in an unknown zone."""
    examples: defaultdict[int, dict[str, Example]] = defaultdict(dict)
    for number, key, *example in call.sql.rows("importing/spellings"):
        examples[number][key] = Example(*example)
    rows: list[tuple[Any, ...]] = [(0, "", None, "", 0)]  # A row for no file gives the types.
    unknown_zones = {}
    for number, fields, _, _ in files:
        is_chinese, has_timed_ids = fields.timezone == BEIJING, bool(fields.least_timed_id)
        dates = settle_dates(fields.name, examples[number], options, is_chinese, has_timed_ids)
        for key, (day, read) in dates.items():
            rows.append((number, key, day, read.meridiem, read.offset_minutes))
            if read.has_unknown_zone:
                unknown_zones[number] = examples[number][key].written
    names = ["file", "spelling", "day", "meridiem", "offset_minutes"]
    table = pa.table(list(map(list, zip(*rows, strict=True))), names=names)
    call.sql.execute("importing/read_dates", hubbub_dates=table)
    return unknown_zones
