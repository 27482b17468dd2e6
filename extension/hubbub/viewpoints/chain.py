"""An entity's chain of viewpoints at one grain: its settings, and which periods to sample.

A period starts from the state that the one before left. But stored periods are a record, so one
is sampled again only when a call names it and its own inputs have changed.
"""

import json
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from hubbub import arguments
from hubbub.db.executor import Sql, literal, template
from hubbub.errors import HubbubError
from hubbub.knowledge import wikipedia
from hubbub.meaning.choice import meaning_of
from hubbub.results import store
from hubbub.results.call import Call
from hubbub.results.runs import Run
from hubbub.results.store import Extent, Inputs, Store, digest
from hubbub.tweets import periods
from hubbub.tweets.analysis import analysed
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import Period
from hubbub.viewpoints.rows import STATES, VIEWPOINTS
from hubbub_udfs.compiled import Ints
from hubbub_udfs.meaning.shipped import SHIPPED
from hubbub_udfs.viewpoints.fit import USUAL_VIEWPOINTS
from hubbub_udfs.viewpoints.presets import PRESETS, Articles
from hubbub_udfs.viewpoints.state import State

DEFAULTS: Inputs = {
    "viewpoints": USUAL_VIEWPOINTS,
    "method": "default",
    "seed": 0,
    "timezone": "UTC",
}


class Stored(NamedTuple):
    start: datetime
    text: str
    first_day: date


class Chain:
    def __init__(
        self,
        call: Call,
        procedure: str,
        entity: Entity,
        period: str,
        grain: str | None,
        given: Mapping[str, Any],
    ) -> None:
        """A setting that is `given` as None is the stored chain's, or else the default."""
        self.call, self.entity = call, entity
        asked = periods.parse(periods.without_offsets(period)).by(grain)
        stored = store.extent(call.sql, VIEWPOINTS, self.entity.name, asked)
        before = {name: (stored.latest_inputs if stored else DEFAULTS)[name] for name in DEFAULTS}
        self.settings = before | _normalised(given)
        self.wikipedia = wikipedia.fingerprint(call.sql)
        linking = partial(wikipedia.link, call.sql), partial(wikipedia.similarities, call.sql)
        method = self.settings["method"]
        self.meaning = SHIPPED if method == "paper" else meaning_of(call)
        articles = None if self.wikipedia is None else Articles(*linking)
        self.preset = PRESETS[method](self.meaning, articles)

        self.period = call.survey.resolve(period, self.settings["timezone"]).by(grain)
        recorded = {name: self.settings[name] for name in ("viewpoints", "method", "seed")}
        self.run = Run(call, procedure, self.entity, self.period, {"grain": grain, **recorded})
        self.store = Store(self.run, VIEWPOINTS)
        self.named = call.survey.units(self.period)
        """The periods that the call names, in which the source has tweets."""
        self.pruned: set[Period] = set()
        """Those of them that turn out to have lost all the entity's."""
        self.has_new_timezone = before["timezone"] != self.settings["timezone"]
        self.moved: list[Period] = []
        """Stored periods whose tweets all fall in others, in the new time zone."""
        if stored and self.settings != before:
            self._require_whole(stored, before)
            self.moved = self._moved(stored, before["timezone"])
        for each in self.moved:
            self.store.replace(each, None, {})
        self.store.flush()
        wanted = self.store.with_gaps(self.named)
        self.stale = [each for each in wanted if self.store.changes(each, self.inputs(each))]
        """The periods whose stored result may not stand."""
        if self.stale and self.store.is_cut(self.stale[0], self.inputs(self.stale[0])):
            del self.stale[0]

    def inputs(self, period: Period) -> Inputs:
        """Hubbub's version is none of them: an upgrade alone is no reason to rewrite a record."""
        source = digest(self.call.survey.fingerprint(period, self.entity))
        encoder = () if self.meaning is SHIPPED else (self.meaning.name,)
        definition = digest(self.entity, self.wikipedia, *encoder)
        return self.settings | {"definition": definition, "source": source}

    def answered(self) -> list[Period]:
        live = (period for period in self.named if period not in self.pruned)
        return [period for period in live if analysed(self.store.tweets([period]))]

    def stored_ids(self, period: Period, tweets: pa.Table) -> Ints:
        """Each tweet's stored viewpoint in this period, or 0."""
        query = template("viewpoints/stored_ids", within=store.within(period))
        rows = tweets.select(["id", "created_at", "text"])
        rows = rows.append_column("position", pa.array(np.arange(len(rows))))
        found = self.call.sql.table(query, present=rows, **store.key(self.entity.name, period))
        ids: Ints = found["viewpoint_id"].to_numpy()
        return ids

    @cached_property
    def _states(self) -> tuple[list[Stored], int]:
        query = Sql(f"""
            SELECT starts_at, period, period_start, next_id FROM {STATES}
            WHERE entity = $entity AND grain = $grain AND (grain <> 'range' OR period = $period)
            ORDER BY starts_at
        """)
        rows = self.call.sql.rows(query, **store.key(self.entity.name, self.period))
        return [Stored(*row[:3]) for row in rows], max((row[3] for row in rows), default=1)

    @cached_property
    def stored(self) -> dict[str, Stored]:
        """The periods that had viewpoints when the call began."""
        return {each.text: each for each in self._states[0]}

    @property
    def next_id(self) -> int:
        """No stored period has used this id or a higher one."""
        return self._states[1]

    def around(self, period: Period) -> tuple[Stored | None, Stored | None]:
        """The last of those before this period; and itself, or else the first after it."""
        stored, own = self._states[0], self.stored.get(period.text)
        place = bisect_left(stored, (own or period).start, key=lambda each: each.start)
        return stored[place - 1] if place else None, next(iter(stored[place:]), None)

    def state(self, stored: Stored) -> tuple[State, bool]:
        """What a period left, and whether it was sampled with the chain's present settings."""
        days = dict.fromkeys(("first_day", "last_day"), stored.first_day)
        key = store.key(self.entity.name, self.period) | days | {"period": stored.text}
        query = template("viewpoints/state", within=store.within(self.period))
        for state, inputs in self.call.sql.rows(query, **key):
            return State.from_bytes(state), self.settings.items() <= json.loads(inputs).items()
        return State(), False  # This call has emptied it.

    def _require_whole(self, stored: Extent, before: Mapping[str, Any]) -> None:
        """Only a call that names all of a chain may change its settings."""
        asked = self.period
        old = Period("", asked.grain, stored.start, stored.end, before["timezone"])
        covers = asked.start <= old.start and old.end <= asked.end
        if asked.grain != "hour":  # The same days will do in another time zone.
            covers |= asked.first_day <= old.first_day and old.last_day <= asked.last_day
        if covers or asked.text == "all" or asked.grain == "range":
            return
        unit = "hour" if asked.grain == "hour" else "day"
        both = replace(asked, start=min(asked.start, old.start), end=max(asked.end, old.end))
        changed = [name for name in DEFAULTS if self.settings[name] != before[name]]

        def spelled(settings: Mapping[str, Any]) -> str:
            return ", ".join(f"{name} := {settings[name]!r}" for name in changed)

        raise HubbubError(
            f"The {asked.grain}s from {old.first_day} to {old.last_day} of {self.entity.name!r} "
            f"are stored with {spelled(before)}, and all of a chain has the same settings. Leave "
            "them out, or redo it all, with its summaries: CALL discover_viewpoints("
            f"{literal(self.entity.name)}, '{both.spelled(unit).text}', grain := '{asked.grain}', "
            f"{spelled(self.settings)})."
        )

    def _moved(self, stored: Extent, timezone: str) -> list[Period]:
        if not self.has_new_timezone or self.period.grain == "range":
            return []
        old = Period("", self.period.grain, stored.start, stored.end, timezone)
        named = {period.text for period in self.named}
        return [period for period in self.call.survey.units(old) if period.text not in named]


def _normalised(given: Mapping[str, Any]) -> dict[str, Any]:
    settings = {name: value for name, value in given.items() if value is not None}
    if "method" in settings:
        settings["method"] = arguments.choose("method", settings["method"], {n: n for n in PRESETS})
    if "timezone" in settings:
        settings["timezone"] = str(periods.zone(settings["timezone"]))
    return settings
