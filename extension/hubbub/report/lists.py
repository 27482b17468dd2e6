"""The lists of posts that the figures open, and as much of each as the file has room for."""

from collections import defaultdict
from datetime import UTC, datetime
from typing import Any, NamedTuple

import pyarrow as pa

from hubbub.db.executor import Executor
from hubbub.report.analyses import Findings
from hubbub.report.evidence import Evidence
from hubbub.report.quoting import LONGEST_POST, Quoting
from hubbub.report.scope import Scope
from hubbub.tweets.periods import local_time
from hubbub_udfs.text.sentiment import LABELS

# The posts' part of the 10 MB that a report may have, and what each takes besides its text.
POSTS_BYTES, _POST_BYTES, _ENTRY_BYTES = 8_000_000, 30, 10
# The most wordings in a list. The largest that fits is used.
SIZES = (5, 10, 20, 50, 100, 150, 200, 300, 500, 1_000, 2_000, 5_000, 20_000)
# The list of all posts has more room, since searches read it. Those of one bar or period have less.
ROOM_OF_ALL, ROOM_OF_MINOR = 10.0, 0.2
# No share of fewer wordings is shown.
LEAST_FOR_A_SHARE = 10


class Tally(NamedTuple):
    """Moods are shares of the `judged` wordings."""

    posts: int = 0
    wordings: int = 0
    judged: int = 0
    negative: float = 0
    neutral: float = 0
    positive: float = 0

    @property
    def has_moods(self) -> bool:
        return self.judged >= LEAST_FOR_A_SHARE


class Lists:
    def __init__(
        self, executor: Executor, scope: Scope, findings: Findings, evidence: Evidence
    ) -> None:
        self._executor, self._scope = executor, scope
        rows = executor.rows(
            "report/lists",
            aspect_period=findings.aspect_period,
            aspects=[row["aspect"] for row in findings.aspects] or [""],
            authors=[row["author"] for row in findings.authors],
            moods=list(LABELS),
            **evidence._asdict(),
            **scope.values,
        )
        self._tallies = {name: Tally(*numbers) for name, *numbers in rows}
        self._series: defaultdict[str, dict[int, int]] = defaultdict(dict)
        for name, bar, posts in executor.rows("report/series"):
            self._series[name][bar] = posts
        self._rooms: dict[str, float] = {}
        self._numbers: dict[str, int] = {}

    def tally(self, name: str) -> Tally:
        return self._tallies.get(name, Tally())

    def series(self, name: str) -> dict[int, int]:
        """Its posts in each bar that has any."""
        return self._series[name]

    def link(self, name: str, is_minor: bool = False) -> int:
        """The number by which the page knows a list. Only lists that have one are packed."""
        room = ROOM_OF_ALL if name == "all/0/" else ROOM_OF_MINOR if is_minor else 1.0
        self._rooms[name] = max(room, self._rooms.get(name, 0))
        return self._numbers.setdefault(name, len(self._numbers))

    def pack(self, quoting: Quoting) -> dict[str, Any]:
        """What page.js reads. A list's entries are a post's place, its copies and its mood."""
        names, executor = list(self._numbers), self._executor
        linked = {
            "list": names,
            "number": range(len(names)),
            "room": [self._rooms[name] for name in names],
            "wordings": [self.tally(name).wordings for name in names],
        }
        size = executor.value(
            "report/pack",
            linked=pa.table(linked),
            sizes=list(SIZES),
            budget=POSTS_BYTES,
            post_bytes=_POST_BYTES,
            entry_bytes=_ENTRY_BYTES,
            longest=LONGEST_POST,
        )
        rows = executor.rows("report/packed_posts", size=size)
        places = {row[0]: place for place, row in enumerate(rows)}
        entries: list[list[int]] = [[] for _ in names]
        for number, post, copies, mood in executor.rows("report/packed_lists", size=size):
            entries[number] += places[post], copies, -1 if mood is None else mood
        return {
            "size": size,
            "hasTimes": not self._scope.is_date_only,
            "posts": [
                [quoting.post(text, lang), lang, self._minutes(time), quoting.author(author)]
                for _, text, lang, time, author in rows
            ],
            "lists": [
                [*self.tally(name)[:2], own] for name, own in zip(names, entries, strict=True)
            ],
        }

    def _minutes(self, moment: datetime) -> int:
        """On the report's clocks, which the page reads as UTC whatever its reader's zone."""
        local = local_time(moment, self._scope.period.timezone)
        return int(local.replace(tzinfo=UTC).timestamp() // 60)
