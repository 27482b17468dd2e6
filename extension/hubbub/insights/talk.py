"""The talking points of some tweets, with who said each and in what mood. Nothing is stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from hubbub.aspects import candidates, models, ranking, subjects
from hubbub.aspects.candidates import Part
from hubbub.aspects.identity import Names
from hubbub.aspects.presets import DEFAULT
from hubbub.aspects.ranking import Aspect
from hubbub.results.call import Call
from hubbub.results.runs import Run
from hubbub.tweets import analysis
from hubbub.tweets.analysis import Tweets
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import Period
from hubbub_udfs.aspects import evidence
from hubbub_udfs.aspects.moods import UNJUDGED, Moods, moods_towards
from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.groups import firsts_of
from hubbub_udfs.lazy import lazy
from hubbub_udfs.text.sentiment import LABELS

# An answer is chosen among this many of the likeliest aspects.
POOL = 200
MAX_K = 100


@dataclass(frozen=True, eq=False)
class Said:
    """Some of one language's tweets."""

    part: Part
    table: pa.Table
    """All the tweets that are compared. `side` says which set each is from."""
    rows: Ints

    def __len__(self) -> int:
        return len(self.rows)

    @lazy
    def sides(self) -> Ints:
        return np.asarray(self.table["side"].take(self.part.tweets.rows[self.rows]).to_numpy())

    @lazy
    def firsts(self) -> Ints:
        """The first of each wording."""
        return self.rows[firsts_of(self.part.phrases.stream.leaders[self.rows])]

    @property
    def wordings(self) -> int:
        return len(self.firsts)

    @lazy
    def people(self) -> int:
        """The authors of its wordings, so that neither a retweet nor a rant counts again."""
        authors = self.part.phrases.stream.authors[self.firsts]
        return len(firsts_of(authors[authors >= 0])) + int((authors < 0).sum())

    def where(self, is_kept: Bools) -> "Said":
        return Said(self.part, self.table, self.rows[is_kept])

    def on(self, side: int) -> "Said":
        return self.where(self.sides == side)

    def example(self, is_preferred: Bools | None = None) -> str:
        preferred = np.ones(len(self), np.bool_) if is_preferred is None else is_preferred
        row = evidence.example(self.part.phrases.stream, self.rows, preferred, [])
        return str(self.table["text"][self.part.tweets.rows[row]].as_py())


@dataclass(frozen=True, eq=False)
class Judged:
    """Tweets with their moods towards an aspect."""

    said: Said
    moods: Moods

    @lazy
    def sample(self) -> Said:
        """Those that stand for all the wordings: all of them, unless they are many."""
        return self.said if self.moods.votes.all() else self.said.where(self.moods.votes)

    @lazy
    def shares(self) -> dict[str, float | None]:
        shares = self.moods.shares.tolist() if len(self.said) else [None] * len(LABELS)
        return dict(zip(LABELS, shares, strict=True))

    def who(self, mood: int) -> Said:
        """Those of the sample that have a mood."""
        return self.said.where(self.moods.votes & (self.moods.labels == mood))

    def people(self, mood: int) -> int:
        return round(self.who(mood).people * self.said.people / max(self.sample.people, 1))

    def wordings(self, mood: int) -> float:
        return self.who(mood).wordings * self.said.wordings / max(self.sample.wordings, 1)

    def tweets(self, mood: int) -> int:
        labels = self.moods.labels[self.moods.labels != UNJUDGED]
        return round(np.count_nonzero(labels == mood) * len(self.said) / max(len(labels), 1))


class Talk:
    """Several sets of tweets as one stream, so that an aspect is the same in each."""

    def __init__(self, call: Call, entity: Entity, period: Period, sides: Sequence[Tweets]) -> None:
        numbered = [
            replace(each, table=each.table.append_column("side", pa.repeat(side, len(each))))
            for side, each in enumerate(sides)
        ]
        # Two periods in their own order need no sorting.
        numbered.sort(key=lambda each: each.times[:1].tolist())
        self._call = call
        subject = subjects.of(call, entity, DEFAULT, period, Tweets.merge(numbered))
        # The sides of a comparison are each other's background.
        (self.found,) = candidates.measure(call, [subject], with_background=len(sides) == 1)

    def aspects(self) -> list[Aspect]:
        found, call = self.found, self._call
        if not len(found):
            return []
        call.progress.stage("Choosing aspects")
        model, _ = models.for_period(
            Run(call, "", found.subject.entity, found.subject.period, {}), found
        )
        ranked, _ = ranking.rank(found, model, POOL)
        return Names(call.sql, found.subject.entity).identify(ranked, found)

    def all_in(self, part: Part) -> Said:
        return Said(part, self.found.subject.table, np.arange(len(part.tweets.rows)))

    def about(self, part: Part, phrase: int) -> Said:
        return Said(part, self.found.subject.table, part.phrases.tally.tweets.row(phrase))

    def judged(self, asked: Sequence[tuple[Aspect, Said]], most: int | None) -> list[Judged]:
        """The moods towards each aspect, in some of its tweets: in the `most` wordings, or all."""
        self._call.progress.stage("Judging moods")
        found: dict[Part, Iterator[Moods]] = {}
        for part in self.found.parts:
            if own := [(aspect.phrase, said.rows) for aspect, said in asked if aspect.part is part]:
                each = self._call.scanner.workers.map
                found[part] = iter(moods_towards(part.phrases, own, most, each))
        return [Judged(said, next(found[aspect.part])) for aspect, said in asked]


def load(call: Call, entities: Sequence[Entity], period: Period) -> list[Tweets]:
    return analysis.load(
        call.survey, entities, period, analysis.Needs(period.start, sentiment=False)
    )


def named(aspect: Aspect) -> dict[str, object]:
    """The columns that name an aspect."""
    return {
        "aspect": aspect.name,
        "aspect_id": aspect.id,
        "aspect_en": aspect.english,
        "lang": aspect.part.language.code,
    }
