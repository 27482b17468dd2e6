"""The talking points of some tweets, with who said each and in what mood. Nothing is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from hubbub.aspects import candidates, models, ranking, results, subjects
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
from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.lazy import lazy
from hubbub_udfs.text import sentiment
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
        return np.asarray(self.table["side"].to_numpy()[self.part.tweets.rows[self.rows]])

    @lazy
    def wordings(self) -> int:
        return len(np.unique(self.part.phrases.stream.leaders[self.rows]))

    @lazy
    def people(self) -> int:
        """The authors of its wordings, so that neither a retweet nor a rant counts again."""
        stream = self.part.phrases.stream
        authors = stream.authors[
            self.rows[np.unique(stream.leaders[self.rows], return_index=True)[1]]
        ]
        return len(np.unique(authors[authors >= 0])) + int((authors < 0).sum())

    def where(self, is_kept: Bools) -> "Said":
        return Said(self.part, self.table, self.rows[is_kept])

    def on(self, side: int) -> "Said":
        return self.where(self.sides == side)

    def moods(self, moods: Ints) -> dict[str, float | None]:
        """The shares of its wordings, given each tweet's mood."""
        groups = self.part.phrases.stream.leaders[self.rows]
        shares = sentiment.shares(moods, groups).tolist() if len(self) else [None] * len(LABELS)
        return dict(zip(LABELS, shares, strict=True))

    def example(self, is_preferred: Bools | None = None) -> str:
        preferred = np.ones(len(self), np.bool_) if is_preferred is None else is_preferred
        row = evidence.example(self.part.phrases.stream, self.rows, preferred, [])
        return str(self.table["text"][self.part.tweets.rows[row]].as_py())


class Talk:
    """Several sets of tweets as one stream, so that an aspect is the same in each."""

    def __init__(self, call: Call, entity: Entity, period: Period, sides: Sequence[Tweets]) -> None:
        numbered = [
            replace(each, table=each.table.append_column("side", pa.repeat(side, len(each))))
            for side, each in enumerate(sides)
        ]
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

    def moods(self, aspects: Sequence[Aspect]) -> list[Ints]:
        """Towards each aspect, in each of its tweets."""
        self._call.progress.stage("Judging moods")
        found: dict[tuple[Part, int], Ints] = {}
        for part in self.found.parts:
            if phrases := list(dict.fromkeys(each.phrase for each in aspects if each.part is part)):
                moods = results.moods(part, phrases, self._call.scanner.workers.map)
                found |= {(part, phrase): own for phrase, own in zip(phrases, moods, strict=True)}
        return [found[aspect.part, aspect.phrase] for aspect in aspects]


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
