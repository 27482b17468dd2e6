"""From an entity's tweets in one language to its phrases, and how each is used."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from hubbub_udfs.aspects import marks as mark
from hubbub_udfs.aspects import spans as find
from hubbub_udfs.aspects.tally import COUNTS, Context, Lists, Tally, tally
from hubbub_udfs.aspects.terms import Terms
from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.lazy import lazy
from hubbub_udfs.mapping import Mapper
from hubbub_udfs.meaning import Meaning
from hubbub_udfs.text.corpus import Corpus
from hubbub_udfs.text.languages import LANGUAGES, Language
from hubbub_udfs.text.ragged import has_any, offsets_of, pick

Spelling = tuple[int, ...]

# A spelling is plainly a noun if it is one this many times as often as not.
PLAIN_NOUN_ODDS = 4
# Looking up this many phrases costs about twice as much as looking up one.
LOOKED_UP = 400
# The arrays of so many tweets stay in the cache, and threads can share a stream out.
MARKED_AT_ONCE = 16_384


@dataclass(frozen=True, eq=False)
class Stream:
    """An entity's tweets in one language and period, in order of time."""

    language: Language
    corpus: Corpus
    terms: Terms
    word_marks: Ints
    times: Ints
    """Microseconds since 1970."""
    authors: Ints
    """A number for each tweet's author; -1 if unknown."""
    simhashes: Ints
    leaders: Ints
    """The row of the first tweet in each tweet's group of near-copies."""
    each: Mapper = map
    vectors: dict[str, Floats] = field(default_factory=dict)
    """Of the phrases that have been looked up."""

    @lazy
    def marks(self) -> Ints:
        corpus, marks = self.corpus, np.empty(len(self.corpus.words), np.uint16)

        def fill(start: int) -> None:
            stop = min(start + MARKED_AT_ONCE, len(corpus))
            own = mark.token_marks(corpus.take(np.arange(start, stop)), self.word_marks)
            marks[corpus.offsets[start] : corpus.offsets[stop]] = own

        list(self.each(fill, range(0, len(corpus), MARKED_AT_ONCE)))
        return marks

    @lazy
    def is_leader(self) -> Bools:
        return np.asarray(self.leaders == np.arange(len(self.leaders)))

    @lazy
    def groups(self) -> Ints:
        """Each tweet's group, numbered in order of time."""
        return (np.cumsum(self.is_leader) - 1)[self.leaders]

    @lazy
    def context(self) -> Context:
        return Context.of(self.corpus, self.marks, self.groups, self.authors)

    @lazy
    def is_name_part(self) -> Bools:
        return mark.name_parts(self.corpus.vocabulary, self.word_marks, self.terms.names)

    @lazy
    def leader_words(self) -> int:
        """The length of all that was said, near-copies aside."""
        is_counted = np.repeat(self.is_leader, np.diff(self.corpus.offsets))
        return int(np.count_nonzero(is_counted & ~has_any(self.marks, mark.BREAK)))


@dataclass(frozen=True, eq=False)
class Phrases:
    """Phrases with the tweets and groups that hold them."""

    stream: Stream
    tally: Tally
    requested: Sequence[Sequence[Spelling]] = ()
    """The spellings of the first few, which were asked for."""
    merged: tuple["Phrases", Lists] | None = None
    """If each stands for several: those phrases, and each one's members among them."""
    apart: Sequence[int] = ()
    """Those of the requested that are to be counted with no others."""

    def __len__(self) -> int:
        return len(self.tally.counts)

    @lazy
    def words(self) -> Ints:
        """The words of each phrase's fittest spelling: [phrases, longest], padded with -1."""
        votes = np.where(self.tally.spellings[:, :, 0] < 0, -1, self.tally.votes[:, :, 1])
        return self._words_of(self.tally.spellings[np.arange(len(self)), votes.argmax(axis=1)])

    @lazy
    def texts(self) -> list[str]:
        return list(self._spell(self.words).to_pylist())

    @lazy
    def term_table(self) -> Ints:
        return np.where(self.words >= 0, self.stream.terms.of_word[self.words], -1)

    @lazy
    def group_counts(self) -> Ints:
        return self.tally.groups.sizes

    @lazy
    def sizes(self) -> Ints:
        """In words."""
        return np.asarray((self.words >= 0).sum(axis=1))

    @lazy
    def wordings(self) -> sparse.csr_array:
        """[phrases, groups]: which the first tweet of each group holds. A whole group may hold
        more, since a template can put rival phrases in one.
        """
        tweets = self.tally.tweets.matrix(len(self.stream.leaders))
        return tweets[:, np.flatnonzero(self.stream.is_leader)].astype(np.int32)

    def shared_wordings(self, rows: Ints) -> Ints:
        """[rows, phrases]: how many of the `wordings` hold both."""
        return np.asarray((self.wordings @ self.wordings[rows].T).toarray().T)

    @lazy
    def counts(self) -> dict[str, Ints]:
        return dict(zip(COUNTS, np.ascontiguousarray(self.tally.counts.T), strict=True))

    @lazy
    def rarest(self) -> Floats:
        """The share of general text that each one's rarest word has."""
        frequency = self.stream.corpus.vocabulary.frequency[self.words]
        return np.asarray(frequency.min(axis=1, where=self.words >= 0, initial=1), float)

    @lazy
    def opens_with_opinion(self) -> Bools:
        is_opinion = self.stream.word_marks[self.words[:, 0]] & mark.OPINION != 0
        return np.asarray(is_opinion & (self.sizes > 1) & (2 * self.share("noun_opened") < 1))

    @lazy
    def ends_with_opinion(self) -> Bools:
        """As an adjective after its noun: servicio pésimo."""
        last = self.stream.marks[self.tally.spellings[:, 0, 1]]
        wanted = mark.NOUN | mark.ADJECTIVE | mark.OPINION
        return np.asarray((last & wanted == wanted) & (self.sizes > 1))

    def vectors(self, rows: Sequence[int] | Ints, meaning: Meaning) -> Floats:
        """The meanings of some phrases. The first look-up takes the commonest along."""
        known, texts = self.stream.vectors, [self.texts[row] for row in rows]
        if lacking := [text for text in texts if text not in known]:
            lacking += self.texts[: LOOKED_UP * (not known)]
            known.update(
                zip(lacking, meaning.of_phrases(lacking, self.stream.language), strict=True)
            )
        return np.array([known[text] for text in texts] or np.zeros((0, 1)), np.float64)

    def share(self, count: str) -> Floats:
        """One of the `COUNTS`, as a share of each phrase's uses."""
        return np.asarray(self.counts[count] / self.counts["uses"])

    def terms(self, phrase: int) -> Spelling:
        return tuple(term for term in self.term_table[phrase].tolist() if term >= 0)

    def spellings(self, phrase: int) -> list[Spelling]:
        """The terms of all that is counted as the phrase."""
        if self.merged:
            parts, members = self.merged
            return [each for part in members.row(phrase).tolist() for each in parts.spellings(part)]
        is_requested = phrase < len(self.requested)
        return list(self.requested[phrase]) if is_requested else [self.terms(phrase)]

    def uses(self, phrases: Sequence[int], tweets: Ints) -> tuple[Corpus, find.Spans]:
        """Some tweets, and where some phrases are in them, numbered by their place in the list."""
        stream, wanted = self.stream, [self.spellings(phrase) for phrase in phrases]
        corpus, marks = (
            stream.corpus.take(tweets),
            stream.marks[pick(stream.corpus.offsets, tweets)[1]],
        )
        return corpus, find.requested(corpus.words, stream.terms.of_word, marks, wanted)

    @lazy
    def written(self) -> tuple[pa.Array, Ints]:
        """Every way that the phrases are written, and the phrase of each, ascending."""
        if self.merged:
            parts, members = self.merged
            texts, owners = parts.written
            sizes = np.bincount(owners, minlength=len(parts))
            rows = Lists(offsets_of(sizes), np.arange(len(owners))).take(members.items)
            phrases = np.repeat(np.arange(len(self)), members.sizes)
            return texts.take(rows.items), np.repeat(phrases, rows.sizes)
        phrases, slots = np.nonzero(self.tally.spellings[:, :, 0] >= 0)
        return self._spell(self._words_of(self.tally.spellings[phrases, slots])), phrases

    def take(self, rows: Ints) -> "Phrases":
        """Some of the phrases, the requested ones first."""
        requested = [self.requested[row] for row in rows[rows < len(self.requested)].tolist()]
        merged = self.merged and (self.merged[0], self.merged[1].take(rows))
        return Phrases(self.stream, self.tally.take(rows), requested, merged, self.apart)

    def columns(self) -> dict[str, Ints | Floats | Bools]:
        """The counts that SQL's rules read."""
        stream, is_word = self.stream, self.words >= 0
        lengths, marks = stream.corpus.vocabulary.lengths, stream.word_marks[self.words]
        last = self.tally.spellings[:, :, 1]
        others, nouns = self.tally.votes.transpose(2, 0, 1)
        letters = lengths[stream.corpus.words[last]]
        verb = np.take_along_axis(letters, others.argmax(axis=1)[:, None], axis=1)
        is_derived = (nouns >= PLAIN_NOUN_ODDS * others) & (letters > verb + 1)
        return {
            "is_requested": np.arange(len(self)) < len(self.requested),
            "words": self.sizes,
            "letters": lengths[self.words].sum(axis=1, where=is_word),
            "plain_words": (marks & (mark.GENERIC | mark.STOP) != 0).sum(axis=1, where=is_word),
            "name_words": stream.is_name_part[self.words].sum(axis=1, where=is_word),
            "starts_with_name": stream.marks[self.tally.spellings[:, 0, 0]] & mark.NAME != 0,
            "ends_in_number": stream.marks[last[:, 0]] & mark.NUMBER != 0,
            "ends_in_generic": stream.marks[last[:, 0]] & mark.GENERIC != 0,
            "ends_in_opinion": stream.marks[last[:, 0]] & mark.OPINION != 0,
            "rarest": self.rarest,
            "tweets": self.tally.tweets.sizes,
            "wordings": self.group_counts,
            "as_derived_noun": nouns.sum(axis=1, where=is_derived),
            **self.counts,
        }

    def _words_of(self, uses: Ints) -> Ints:
        first, last = uses[:, :1], uses[:, 1:]
        tokens = first + np.arange((last - first).max(initial=0) + 1)
        return np.where(tokens <= last, self.stream.corpus.words[np.minimum(tokens, last)], -1)

    def _spell(self, words: Ints) -> pa.Array:
        is_word = words >= 0
        vocabulary = self.stream.corpus.vocabulary
        is_spaced = np.array([each.is_spaced for each in LANGUAGES])[vocabulary.lang[words]]
        follows_space = np.zeros_like(is_word)
        follows_space[:, 1:] = is_spaced[:, :-1] & is_spaced[:, 1:]
        if self.stream.language.elisions:
            follows_space[:, 1:] &= ~vocabulary.ends_with("'")[words[:, :-1]]
        spelled = vocabulary.array.take(words[is_word])
        nothing, space = (pa.scalar(text, spelled.type) for text in ("", " "))
        gaps = pc.if_else(follows_space[is_word], space, nothing)
        spaced = pc.binary_join_element_wise(gaps, spelled, nothing)
        lists = pa.LargeListArray.from_arrays(offsets_of(is_word.sum(axis=1)), spaced)
        return pc.binary_join(lists, nothing)


def find_phrases(
    stream: Stream, requested: Sequence[Sequence[Spelling]], least: int, each: Mapper = map
) -> tuple[Phrases, Ints]:
    """The phrases in `least` groups or more, after the requested ones that occur at all.

    Also returns which of the requested those are.
    """
    corpus, terms = stream.corpus, stream.terms.of_word
    asked = find.requested(corpus.words, terms, stream.marks, requested)
    counted = tally(asked, stream.context)
    present = np.flatnonzero(counted.groups.sizes)

    def keep(spans: find.Spans) -> Tally:
        found = tally(spans, stream.context)
        kept = found.groups.sizes >= least
        if len(present):  # A phrase that was asked for is not also found under its own name.
            first, last = found.spellings[:, 0].T.astype(np.int64)
            kept &= ~np.isin(first << 32 | last, asked.first.astype(np.int64) << 32 | asked.last)
        return found.take(np.flatnonzero(kept))

    lengths = find.frequent(corpus.words, terms, stream.marks, least)
    parts = itertools.chain([counted.take(present)], each(keep, lengths))
    return Phrases(
        stream, Tally.concatenate(parts), [requested[i] for i in present.tolist()]
    ), present


def holders(
    corpus: Corpus, terms: Terms, word_marks: Ints, phrases: Sequence[Sequence[Spelling]]
) -> tuple[Ints, Ints]:
    """Each phrase beside each tweet that holds it. They need no tags."""
    marks = mark.token_marks(corpus, word_marks)
    spans = find.requested(corpus.words, terms.of_word, marks, phrases)
    tweets = np.searchsorted(corpus.offsets, spans.first, "right") - 1
    uses = np.unique(spans.phrase.astype(np.int64) << 32 | tweets)
    return uses >> 32, uses & 0xFFFFFFFF
