"""One entity's share of a call: which of its stored periods are stale, and their renewal."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hubbub.aspects import candidates, corrections, subjects
from hubbub.aspects.presets import Preset
from hubbub.aspects.results import TABLES
from hubbub.knowledge import wikipedia
from hubbub.prose import first_few
from hubbub.results import runs
from hubbub.results.runs import Run
from hubbub.tweets.periods import Period, span
from hubbub_udfs.text.corpus import Lang


class Job:
    """`clear` it, store each `stale` period or list it as `empty`, and `finish`."""

    def __init__(self, run: Run, preset: Preset, parts: Sequence[Period]) -> None:
        self.run, self._preset, self._parts = run, preset, parts
        self.census = np.zeros((2, len(Lang)), np.int64)
        self.empty: list[Period] = []
        call, entity = run.call, run.entity

        trained = call.sql.rows("aspects/trained_model", entity=entity.name, method=preset.name)
        given = (
            entity,
            corrections.stored(call.sql, entity),
            trained,
            wikipedia.fingerprint(call.sql),
        )
        options = run.arguments["k"], run.arguments["seed"]
        stored = runs.stored_signatures(call, TABLES, entity)
        self.stale: dict[Period, str] = {}
        """The periods whose stored result does not stand, each with its new one's signature."""
        for part in parts:
            tweets = [call.survey.fingerprint(each) for each in (part.previous(), part)]
            signature = runs.signature(given, preset.name, options, part, tweets)
            if stored.get(part.text) != signature:
                self.stale[part] = signature
        if standing := [part for part in parts if part not in self.stale]:
            runs.repeat_notes(call, TABLES, entity, standing)

    def clear(self) -> None:
        if texts := [part.text for part in self.stale]:
            call, entity = self.run.call, self.run.entity
            call.sql.require_writable()
            runs.clear(call, TABLES, entity, texts)
            call.sql.execute("aspects/clear_applied_models", entity=entity.name, periods=texts)

    def note_orphans(self) -> None:
        """'all' runs from the first tweet to the last, so any other period has lost its tweets.

        They may have been pruned on purpose, so their results stay.
        """
        run, texts = self.run, [part.text for part in self._parts]
        if run.period.text != "all" or not run.arguments["grain"]:
            return
        key = {"entity": run.entity.name, "grain": self._parts[0].grain, "kind": TABLES[0]}
        if others := [
            row[0] for row in run.call.sql.rows("results/other_periods", periods=texts, **key)
        ]:
            run.call.notes.add(
                f"Aspects of {run.entity.name!r} are still stored for {first_few(others)}, whose "
                "tweets are gone. CALL drop_results to delete them.",
                about=run.entity.name,
            )

    def explain(self) -> None:
        """Note the tweets that were left out, and count those that were not."""
        run, asked = self.run, span(list(self.stale))
        asked = replace(run.period, first_day=asked.first_day, last_day=asked.last_day)
        counts = subjects.explain(run.call, run.entity, self._preset, asked, self.census)
        run.tweets_en, run.tweets_zh, run.tweets_left_out = counts

    def finish(self) -> None:
        """Refuse if there is no answer at all; otherwise say which periods have none."""
        run, call, texts = self.run, self.run.call, [part.text for part in self._parts]
        if self.empty:
            if not len(call.sql.table("aspects/stored", entities=[run.entity.name], periods=texts)):
                tweets = run.tweets_en + run.tweets_zh + run.tweets_left_out
                raise candidates.too_few_error(call, run.entity, self._preset, run.period, tweets)
            call.notes.add(
                f"Too few tweets about {run.entity.name!r} for aspects in {len(self.empty):,} of "
                f"the {len(texts):,} {self._parts[0].grain}s of {run.period.text}: "
                f"{first_few([part.text for part in self.empty])}.",
                about=run.entity.name,
            )
        runs.seal(run, TABLES, self.stale)
        run.finish()
