"""The summaries along a chain of viewpoints: which stored ones stand, and storing the others.

A summary depends on its period's viewpoints and on the summaries before it, so each period's
signature includes the one before.
"""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np
import pyarrow as pa

from hubbub.knowledge.suggestions import LANG_NAMES
from hubbub.prose import first_few
from hubbub.results import runs
from hubbub.results.runs import Run
from hubbub.tweets.analysis import LANG_CODES
from hubbub.tweets.periods import Period
from hubbub.viewpoints.chain import Chain
from hubbub.viewpoints.sampling import Link
from hubbub.viewpoints.tables import SUMMARY_TABLES
from hubbub_udfs.summaries.selection import Shortfall, Summary
from hubbub_udfs.summaries.shown import Shown, latest
from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.viewpoints.day import Day

PICK = dict.fromkeys(("tweet_id", "text", "lang"), pa.string())
PICK |= dict.fromkeys(("position", "viewpoint_id", "words"), pa.int64())
PICK |= dict.fromkeys(("novelty", "coverage", "score"), pa.float64())
NEW_SUMMARIES = pa.schema(
    {
        "period": pa.string(),
        "grain": pa.string(),
        "period_start": pa.date32(),
        "period_end": pa.date32(),
        "picks": pa.list_(pa.struct(PICK)),
        "entities": pa.list_(pa.uint64()),
        "shortfalls": pa.list_(pa.struct({"lang": pa.int32(), "reason": pa.string()})),
    }
)


class Summaries:
    """Offer each link to `keep_stored`, in order, and `add` those it turns down. Then `store`."""

    def __init__(self, run: Run, chain: Chain, words: int, memory: int) -> None:
        self._run, self._call, self._chain = run, run.call, chain
        self._words, self._memory = words, memory
        self._stored = runs.stored_signatures(run.call, SUMMARY_TABLES, chain.entity)
        self._signature = ""
        self._history: list[Shown] = []
        self._unread: list[str] = []  # kept periods that are not yet in the history
        self._added: dict[Period, str] = {}
        self._rows: list[dict[str, Any]] = []

    def keep_stored(self, link: Link) -> bool:
        """Move on to this link, and say whether its stored summary stands.

        Before the requested periods, a summary of any length does: it is what the reader saw.
        """
        basis = runs.signature(link.fingerprint, self._signature)
        self._signature = f"{basis} {self._words}"
        stored = self._stored.get(link.period.text, "")
        if stored == self._signature or (stored.startswith(basis) and not link.requested):
            self._signature = stored
            self._unread.append(link.period.text)
            return True
        return False

    def history(self) -> list[Shown]:
        """The summaries before the current link."""
        if self._unread:
            key = {"entity": self._chain.entity.name, "periods": self._unread}
            stored = self._call.sql.rows("summaries/shown", tweets=self._memory, **key)
            self._history += [self._shown(*row) for row in stored]
            self._unread = []
        self._history = latest(self._history, self._memory)
        return self._history

    def begin(self, link: Link) -> None:
        """Show that this link is being summarised."""
        first, last = self._chain.period.first_day, self._chain.period.last_day
        self._call.progress.stage("Summarising", (last - first).days + 1)
        self._call.progress.advance(max(0, (link.period.first_day - first).days))

    def add(self, link: Link, day: Day, summary: Summary) -> None:
        rows = np.array([pick.row for pick in summary.picks], np.int64)
        ids, texts = (day.tweets[name].take(rows).to_pylist() for name in ("id", "text"))
        langs = [LANG_CODES[lang] for lang in day.corpus.lang[rows].tolist()]
        viewpoints, entities = day.viewpoints[rows].tolist(), day.entities[rows].tolist()
        picks = [
            {"position": at + 1, "tweet_id": ids[at], "text": texts[at], "lang": langs[at]}
            | {"viewpoint_id": viewpoints[at], "words": pick.words}
            | {"novelty": pick.novelty, "coverage": pick.coverage, "score": pick.score}
            for at, pick in enumerate(summary.picks)
        ]
        shortfalls = [
            {"lang": lang, "reason": why.name} for lang, why in summary.shortfalls.items()
        ]
        details = {"picks": picks, "entities": entities, "shortfalls": shortfalls}
        self._rows.append(link.period.columns | details)
        self._added[link.period] = self._signature
        corpus = day.corpus.take(rows).renumbered()
        # On its own, so that the history does not keep every block's vocabulary alive.
        corpus = replace(corpus, vocabulary=replace(corpus.vocabulary, taken_from=None))
        shown = corpus, day.viewpoints[rows], day.entities[rows]
        self._history.append(Shown(link.period.first_day, *shown, day.shares))

    def store(self) -> set[str]:
        """Store what was added, and return its periods."""
        periods = [period.text for period in self._added]
        if periods:
            call, entity = self._call, self._chain.entity
            call.progress.stage("Storing summaries")
            runs.clear(call, SUMMARY_TABLES, entity, periods)
            labels = {"entity": entity.name, "run_id": self._run.id}
            rows = pa.Table.from_pylist(self._rows, NEW_SUMMARIES)
            call.sql.execute("summaries/store", new_summaries=rows, **labels)
            runs.seal(self._run, SUMMARY_TABLES, self._added)
        return set(periods)

    def read(self) -> pa.Table:
        """The requested periods' rows, with a note on any language that they lack."""
        call, chain = self._call, self._chain
        key = {"entity": chain.entity.name, "periods": [each.text for each in chain.requested]}
        for lang, reason, periods in call.sql.rows("summaries/shortfalls", **key):
            call.notes.add(f"{LANG_NAMES[lang]}, {first_few(periods)}: {Shortfall[reason].value}.")
        return call.sql.table("summaries/stored", **key)

    def _shown(
        self,
        first_day: date,
        texts: list[str],
        langs: list[str],
        viewpoints: list[int],
        entities: list[int],
        shares: Mapping[int, float],
    ) -> Shown:
        """A stored summary, just as `add` left it in the history."""
        names = self._chain.entity.names
        corpus = analyse(pa.array(texts, pa.string()), names, pa.array(langs, pa.string()))
        return Shown(
            first_day, corpus, np.array(viewpoints, np.int64), np.array(entities, np.uint64), shares
        )
