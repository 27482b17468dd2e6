"""An entity's analysed tweets, divided into the streams that aspects are found in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from hubbub.aspects import corrections
from hubbub.aspects.presets import Preset
from hubbub.knowledge import suggestions
from hubbub.results import explanations
from hubbub.results.call import Call
from hubbub.tweets import analysis
from hubbub.tweets.analysis import Tweets
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import Period
from hubbub_udfs.aspects.marks import word_marks
from hubbub_udfs.aspects.phrases import Spelling, Stream, count_holders
from hubbub_udfs.aspects.terms import Terms
from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.lazy import lazy
from hubbub_udfs.text import sentiment
from hubbub_udfs.text.corpus import Flag, Lang
from hubbub_udfs.text.duplicates import group_signatures

LANG_CODES = {Lang.EN: "en", Lang.ZH: "zh"}
# Among fewer authors, such as in one account's archive, none stands out as prolific.
MIN_AUTHORS = 20


@dataclass(eq=False)
class Subject:
    """An entity, and its tweets over some of the periods that a call needs."""

    entity: Entity
    preset: Preset
    tweets: Tweets
    corrections: list[corrections.Correction]
    _leaders: dict[tuple[Period, Lang], Ints] = field(default_factory=dict)

    @lazy
    def terms(self) -> Terms:
        return Terms.of(self.tweets.corpus.vocabulary, self.preset.pooling, self.entity.names)

    def rows(self, period: Period, lang: Lang) -> Ints:
        """The tweets that are analysed."""
        rows = self.tweets.rows_in(period)
        return rows.compress((self.tweets.corpus.lang[rows] == lang) & ~self._is_ticker_list[rows])

    def stream(self, period: Period, lang: Lang) -> Stream:
        tweets, rows = self.tweets, self.rows(period, lang)
        return Stream(
            tweets.corpus.take(rows),
            self.terms,
            self.word_marks,
            tweets.times[rows].view(np.int64),
            self._authors(rows),
            tweets.signatures.simhashes.take(rows, axis=0),
            self.leaders(period, lang),
        )

    def leaders(self, period: Period, lang: Lang) -> Ints:
        """For each of the `rows`, the place among them of the first of its near-copies."""
        if (period, lang) not in self._leaders:
            rows = self.rows(period, lang)
            self._leaders[period, lang] = group_signatures(self.tweets.signatures, rows)
        return self._leaders[period, lang]

    def moods(self, rows: Ints) -> Ints:
        """Each tweet's index into `sentiment.LABELS`, given these tweets' own mix of them."""
        return sentiment.labels(sentiment.adjust_to_corpus(self.tweets.chances[rows]))

    def let_go(self, period: Period) -> None:
        """Free a last period's tokens, which its streams now hold, and all signatures."""
        tweets, rows = self.tweets, self.tweets.rows_in(period)
        if len(rows) and rows[-1] == len(tweets) - 1:
            corpus = tweets.corpus.without_tokens_from(rows[0])
            self.tweets = replace(
                tweets, corpus=corpus, signatures=tweets.signatures.take(rows[:0])
            )

    def count_holders(self, rows: Ints, phrases: Sequence[Sequence[Spelling]]) -> Ints:
        return count_holders(self.tweets.corpus.take(rows), self.terms, self.word_marks, phrases)

    def census(self, period: Period) -> Counter[str]:
        """The entity's tweets, by language or by the reason that they are left out."""
        counts = self.tweets.census(period)
        for lang, code in LANG_CODES.items():
            used = len(self.rows(period, lang))
            counts[f"with more than {self.preset.max_cashtags} cashtags"] += counts[code] - used
            counts[code] = used
        return +counts

    def explain(self, call: Call, period: Period) -> Counter[str]:
        """Note what is left out, and return the census."""
        tweets = self.census(period)
        explanations.note_left_out(call, self.entity, period, tweets)
        suggestions.note_missing_language(call, self.entity, period, tweets)
        return tweets

    @lazy
    def word_marks(self) -> Ints:
        return word_marks(self.tweets.corpus.vocabulary, self.entity.names)

    @lazy
    def _is_ticker_list(self) -> Bools:
        corpus = self.tweets.corpus
        cashtags = np.flatnonzero(corpus.flags & Flag.CASHTAG.value)
        return np.diff(np.searchsorted(cashtags, corpus.offsets)) > self.preset.max_cashtags

    def _authors(self, rows: Ints) -> Ints:
        names: pa.Array = self.tweets.table["author"].take(rows).combine_chunks()
        encoded = names.dictionary_encode()
        if len(encoded.dictionary) < MIN_AUTHORS:
            return np.full(len(rows), -1, np.int32)
        return np.asarray(encoded.indices.fill_null(-1).to_numpy())


def load(
    call: Call,
    entities: Sequence[Entity],
    preset: Preset,
    period: Period,
    before: Period | None = None,
) -> list[Subject]:
    """In one scan. Results need the period `before`, whose tweets can only be counted."""
    span = replace(period, first_day=before.first_day) if before else period
    needs = analysis.Needs(since=period.start, sentiment=before is not None)
    loaded = analysis.load(call.survey, entities, span, needs)
    for entity, tweets in zip(entities, loaded, strict=True):
        explanations.note_repeats(call, entity, tweets)
    return [
        Subject(entity, preset, tweets, corrections.stored(call.sql, entity))
        for entity, tweets in zip(entities, loaded, strict=True)
    ]
