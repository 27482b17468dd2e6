"""One entity's share of a call: which of its stored periods are stale, and their renewal."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hubbub.aspects import candidates, corrections, subjects
from hubbub.aspects.presets import Preset
from hubbub.aspects.results import TABLES
from hubbub.core import runs
from hubbub.core.runs import Run
from hubbub.periods import Period, span
from hubbub.prose import first_few
from hubbub.tweets import survey
from hubbub.wikipedia import knowledge
from hubbub_udfs.text.corpus import Lang


class Job:
    """`clear` it, store each `stale` period or list it as `empty`, and `finish`."""

    def __init__(self, run: Run, preset: Preset, parts: Sequence[Period]) -> None:
        self.run, self._preset, self._parts = run, preset, parts
        self.census = np.zeros((2, len(Lang)), np.int64)
        self.empty: list[Period] = []
        session, entity = run.session, run.entity

        trained = session.rows("aspects/trained_model", entity=entity.name, method=preset.name)
        given = entity, corrections.stored(session, entity), trained, knowledge.fingerprint(session)
        options = run.arguments["k"], run.arguments["seed"]
        stored = runs.stored_signatures(session, TABLES, entity)
        self.stale: dict[Period, str] = {}
        """The periods whose stored result does not stand, each with its new one's signature."""
        for part in parts:
            tweets = [survey.fingerprint(session, each) for each in (part.previous(), part)]
            signature = runs.signature(given, preset.name, options, part, tweets)
            if stored.get(part.text) != signature:
                self.stale[part] = signature
        if standing := [part for part in parts if part not in self.stale]:
            runs.repeat_notes(session, TABLES, entity, standing)

    def clear(self) -> None:
        if texts := [part.text for part in self.stale]:
            session, entity = self.run.session, self.run.entity
            session.require_writable()
            runs.clear(session, TABLES, entity, texts)
            session.execute("aspects/clear_applied_models", entity=entity.name, periods=texts)

    def note_orphans(self) -> None:
        """'all' runs from the first tweet to the last, so any other period has lost its tweets.

        They may have been pruned on purpose, so their results stay.
        """
        run, texts = self.run, [part.text for part in self._parts]
        if run.period.text != "all" or not run.arguments["grain"]:
            return
        key = {"entity": run.entity.name, "grain": self._parts[0].grain, "kind": TABLES[0]}
        if others := [
            row[0] for row in run.session.rows("runs/other_periods", periods=texts, **key)
        ]:
            run.session.note(
                f"Aspects of {run.entity.name!r} are still stored for {first_few(others)}, whose "
                "tweets are gone. CALL drop_results to delete them.",
                about=run.entity.name,
            )

    def explain(self) -> None:
        """Note the tweets that were left out, and count those that were not."""
        run, asked = self.run, span(list(self.stale))
        asked = replace(run.period, first_day=asked.first_day, last_day=asked.last_day)
        counts = subjects.explain(run.session, run.entity, self._preset, asked, self.census)
        run.tweets_en, run.tweets_zh, run.tweets_left_out = counts

    def finish(self) -> None:
        """Refuse if there is no answer at all; otherwise say which periods have none."""
        run, session, texts = self.run, self.run.session, [part.text for part in self._parts]
        if self.empty:
            if not len(session.table("aspects/stored", entities=[run.entity.name], periods=texts)):
                tweets = run.tweets_en + run.tweets_zh + run.tweets_left_out
                raise candidates.too_few_error(
                    session, run.entity, self._preset, run.period, tweets
                )
            session.note(
                f"Too few tweets about {run.entity.name!r} for aspects in {len(self.empty):,} of "
                f"the {len(texts):,} {self._parts[0].grain}s of {run.period.text}: "
                f"{first_few([part.text for part in self.empty])}.",
                about=run.entity.name,
            )
        runs.seal(run, TABLES, self.stale)
        run.finish()
