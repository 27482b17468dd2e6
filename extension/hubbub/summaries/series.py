"""An entity's summaries at one grain. Each is chosen in the light of those before it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np
import pyarrow as pa

from hubbub.db.executor import template
from hubbub.prose import first_few
from hubbub.results import store
from hubbub.results.runs import Run
from hubbub.results.store import Kind, Seal, Store
from hubbub.tweets.periods import Period
from hubbub_udfs.meaning import Meaning
from hubbub_udfs.summaries.presets import PRESETS
from hubbub_udfs.summaries.shown import Shown, latest
from hubbub_udfs.summaries.summary import USUAL_WORDS, Shortfall, Summary, Task
from hubbub_udfs.text.languages import LANGUAGES
from hubbub_udfs.text.spam import is_flood
from hubbub_udfs.viewpoints.day import Day

LINKS = "hubbub_internal.summary_links"
SUMMARIES = Kind("summaries", ("main.summaries", LINKS), order="position")

SHORTFALLS = {
    Shortfall.ONLY_FRAGMENTS: "no tweet reads well on its own, so short or cut-off ones are shown",
    Shortfall.ONLY_SPAM: "nothing is shown, since every tweet says nothing or looks like spam",
    Shortfall.ONLY_REPEATS: "nothing is shown, since the tweets repeat what summaries have already "
    "said",
    Shortfall.NO_ROOM: "nothing is shown, since no tweet fits in the words left; pass a larger "
    "`words`",
}
_LINK = pa.schema(
    {
        "entities": pa.list_(pa.uint64()),
        "shortfalls": pa.list_(pa.struct({"lang": pa.int32(), "reason": pa.string()})),
    }
)


class Series:
    """`request` some periods, `summarize` in order those that are `due` or changed, and `flush`."""

    def __init__(self, run: Run, meaning: Meaning) -> None:
        self._run, self._call, self._store = run, run.call, Store(run, SUMMARIES)
        self._preset = PRESETS[run.arguments["method"]]
        self._meaning = meaning
        self._extent = store.extent(run.call.sql, SUMMARIES, run.entity.name, run.period)
        self._words: int | None = None
        self._history: list[Shown] = []
        self._history_to = datetime(1000, 1, 1)
        self.due: set[Period] = set()
        """The periods that need a summary even if their viewpoints stand."""

    def request(self, named: Sequence[Period], words: int | None) -> None:
        self._words = words
        self._run.arguments = {**self._run.arguments, "words": self._budget(self._run.period)}
        wanted = self._store.with_gaps(named)
        self.due |= {each for each in wanted if self._store.changes(each, {"words": words})}

    def request_if_any(self, named: Sequence[Period]) -> None:
        self.due.update(named if self._extent else ())

    def has(self, period: Period) -> bool:
        return period.text in self._store.seals

    def summarize(self, period: Period, day: Day) -> None:
        self._call.progress.stage("Summarising", self._call.progress.total)
        words, check = self._budget(period), self._call.progress.check_cancelled
        history, names = self._history_before(period), self._run.entity.names
        task = Task(day, period.start, history, words, names, self._meaning, check)
        summary = self._preset.summarize(task)
        shown = task.shown(summary.picks)
        self._store.replace(period, Seal({"words": words}, Counter()), _tables(day, summary, shown))
        self._history += shown

    def remove(self, period: Period) -> None:
        """For a period that the entity's new definition or time zone leaves without tweets."""
        self._store.replace(period, None, {})
        self._store.flush()

    def flush(self) -> None:
        self._call.progress.stage("Storing summaries")
        self._store.flush()

    def read(self, periods: Sequence[Period]) -> pa.Table:
        """The periods' rows, with a note on any language that they lack."""
        query = template("summaries/shortfalls", within=store.within(self._run.period))
        for lang, reason, texts in self._call.sql.rows(query, **self._key(self._run.period)):
            why = SHORTFALLS[Shortfall[reason]]
            self._call.notes.add(
                f"{LANGUAGES[lang].name}, {first_few(texts)}: {why}.", about=self._run.entity.name
            )
        return self._store.read(periods)

    def _budget(self, period: Period) -> int:
        """As asked, as the period had it, or as the series began: not as someone last asked."""
        seal, extent = self._store.seals.get(period.text), self._extent
        stored = seal.inputs if seal else extent.first_inputs if extent else {}
        return self._words or int(stored.get("words", USUAL_WORDS))

    def _history_before(self, period: Period) -> list[Shown]:
        """What was summarised in this call, and what is stored for the periods in between."""
        unread = replace(period, start=self._history_to, end=period.start)
        if self._extent and period.grain != "range" and unread.start < unread.end:
            self._history += self._stored(unread)
        self._history_to = period.end
        self._history = latest(self._history, self._preset.memory)
        return self._history

    def _stored(self, days: Period) -> list[Shown]:
        query = template("summaries/shown", within=store.within(days))
        rows = self._call.sql.rows(query, tweets=self._preset.memory, **self._key(days))
        return [
            Shown(start, text, lang, viewpoint, entity, shares)
            for start, *picks, shares in rows
            for text, lang, viewpoint, entity in zip(*picks, strict=True)
        ]

    def _key(self, period: Period) -> dict[str, object]:
        return store.key(self._run.entity.name, period)


def _tables(day: Day, summary: Summary, shown: Sequence[Shown]) -> dict[str, pa.Table]:
    rows = np.array([pick.row for pick in summary.picks], np.int64)
    copies = np.bincount(day.leaders)[day.leaders[rows]]
    scores = ("words", "novelty", "coverage")
    picks = {
        "position": np.arange(1, len(rows) + 1),
        "tweet_id": day.tweets["id"].take(rows),
        "text": [each.text for each in shown],
        "tweet_text": day.tweets["text"].take(rows),
        "lang": [each.lang for each in shown],
        "viewpoint_id": day.viewpoints[rows],
        **{name: [getattr(pick, name) for pick in summary.picks] for name in scores},
        "score": [pick.novelty + pick.coverage for pick in summary.picks],
        "copies": copies,
        "is_flood": is_flood(copies, len(day.corpus)),
        "is_excerpt": [pick.excerpt is not None for pick in summary.picks],
    }
    shortfalls = [{"lang": lang, "reason": why.name} for lang, why in summary.shortfalls.items()]
    link = {"entities": day.entities[rows].tolist(), "shortfalls": shortfalls}
    tables = pa.table(picks), pa.Table.from_pylist([link], _LINK)
    return dict(zip(SUMMARIES.tables, tables, strict=True))
