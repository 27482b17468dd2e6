"""One language's distinct tweets of one period, reduced to what the samplers read."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.text.corpus import Corpus, Flag, Tag
from hubbub_udfs.text.hashing import intern
from hubbub_udfs.text.languages import LANGUAGES, Language
from hubbub_udfs.text.ragged import offsets_of
from hubbub_udfs.viewpoints.memory import Memory

NOT_CONTENT = int(
    Flag.MENTION
    | Flag.LINK
    | Flag.NUMBER
    | Flag.EMOJI
    | Flag.PUNCTUATION
    | Flag.CUT_OFF
    | Flag.BOILERPLATE
    | Flag.NAME
)
MOST_TERMS = 20_000  # of a period; beyond that, the rarest are left out


@dataclass(frozen=True, eq=False)
class Posts:
    """Content words as terms (stems). The terms of the memory are listed too, used or not."""

    corpus: Corpus
    copies: Ints  # how many tweets each stands for
    sentiments: Callable[[], Ints]  # of each tweet: 0 negative, 1 neutral, 2 positive
    entities: Ints  # int32[n], indices into entity_names
    entity_names: list[str]  # the first is '', for no entity
    tokens: Ints  # each content word's place in the corpus
    owners: Ints  # its tweet
    terms: Ints  # int32, its term
    stems: Ints  # uint64, a hash of each term
    words: list[str]  # each term's commonest spelling
    frequency: Floats  # each term's, in general text
    carried: Floats  # float32[terms, k, width]: the memory's counts
    stored_slots: Ints | None = None  # where each was, or -1, if the period is sampled again

    def __len__(self) -> int:
        return len(self.corpus)

    @property
    def language(self) -> Language:
        return LANGUAGES[self.corpus.lang[0]]

    @cached_property
    def bags(self) -> tuple[Ints, Ints]:
        """The distinct (tweet, term) pairs, in order."""
        pairs = distinct(self.owners << 32 | self.terms)
        return (pairs >> 32).astype(np.int32), pairs.astype(np.int32)

    def as_stored(self) -> tuple[Floats, Floats]:
        """The word counts [terms, k] and tweets [k] of the viewpoints that these tweets had."""
        words, tweets = (
            np.zeros(self.carried.shape[:2], np.float32),
            np.zeros(self.carried.shape[1], np.float32),
        )
        if (slots := self.stored_slots) is not None:
            owners, terms = self.bags
            known = slots[owners] >= 0
            np.add.at(words, (terms[known], slots[owners[known]]), 1)
            np.add.at(tweets, slots[slots >= 0], 1)
        return words, tweets

    @cached_property
    def holds(self) -> csr_array:
        """The same as a matrix of ones, float32[tweets, terms]."""
        owners, terms = self.bags
        offsets = offsets_of(np.bincount(owners, minlength=len(self))).astype(np.int32)
        return csr_array(
            (np.ones(len(terms), np.float32), terms, offsets), (len(self), len(self.stems))
        )

    @property
    def size(self) -> int:
        return max(len(self.stems), 1)

    @cached_property
    def links(self) -> Ints:
        """The paper's x for each content word, by the last conjunction since the one before it:
        1 after a correlative, -1 after an adversative."""
        is_in_own = self.corpus.vocabulary.is_in_own
        correlative = is_in_own(lambda language: language.correlatives)
        adversative = is_in_own(lambda language: language.adversatives)
        kinds = (correlative.astype(np.int8) - adversative).take(self.corpus.words)
        conjunctions, links = np.flatnonzero(kinds != 0), np.zeros(len(self.tokens) + 1, np.int8)
        links[self.tokens.searchsorted(conjunctions)] = kinds[conjunctions]
        return np.asarray(links[:-1] * (np.diff(self.owners, prepend=-1) == 0))


def read_posts(
    corpus: Corpus,
    copies: Ints,
    sentiments: Callable[[], Ints],
    entities: list[str],
    memory: Memory,
) -> Posts:
    """Reduce distinct tweets, given each one's copies, sentiment and entity ('' for none)."""
    vocabulary = corpus.vocabulary
    tokens = np.flatnonzero(is_content(corpus))
    words = corpus.words[tokens]
    word_uses = np.bincount(words, minlength=len(vocabulary))
    stem_uses = np.bincount(vocabulary.stems, word_uses)
    used = np.argsort(-stem_uses, kind="stable")[: min(np.count_nonzero(stem_uses), MOST_TERMS)]
    term_of_stem = np.full(len(vocabulary), -1, np.int32)
    term_of_stem[used] = np.arange(len(used))
    term_of_word = term_of_stem[vocabulary.stems]
    terms = term_of_word.take(words)
    tokens, terms = tokens[terms >= 0], terms[terms >= 0]

    word_uses *= term_of_word >= 0
    spelled = np.argsort(-word_uses, kind="stable")[: np.count_nonzero(word_uses)]
    commonest = spelled[np.unique(term_of_word[spelled], return_index=True)[1]]
    stems = np.append(vocabulary.stem_hashes[commonest], memory.stems)
    numbers, firsts = intern(stems)
    remembered, absent = numbers[len(used) :], firsts[len(used) :] - len(used)

    frequency = np.bincount(term_of_word[spelled], vocabulary.frequency[spelled], len(firsts))
    frequency[remembered] = np.maximum(frequency[remembered], memory.frequency)
    carried = np.zeros((len(firsts), len(memory.ids), memory.width), np.float32)
    carried[remembered] = memory.word_counts()
    names = {"": 0}
    return Posts(
        corpus,
        copies,
        sentiments,
        np.array([names.setdefault(name, len(names)) for name in entities], np.int32),
        list(names),
        tokens,
        np.repeat(np.arange(len(corpus)), np.diff(tokens.searchsorted(corpus.offsets))),
        terms,
        stems[firsts],
        [vocabulary.words[word] for word in commonest.tolist()]
        + [memory.words[term] for term in absent.tolist()],
        frequency.astype(np.float64),
        carried,
    )


def is_content(corpus: Corpus, tokens: Ints | slice = slice(None)) -> Bools:
    """Which tokens say something. A lone letter does not, nor a lone character but for a noun."""
    vocabulary, flags = corpus.vocabulary, corpus.flags[tokens]
    is_han_noun = (flags & Flag.HAN.value != 0) & (corpus.tags[tokens] == Tag.NOUN.value)
    doubts = np.where(vocabulary.is_stop, 2, vocabulary.lengths < 2).astype(np.uint8)
    return np.asarray(
        (flags & NOT_CONTENT == 0) & (doubts.take(corpus.words[tokens]) <= is_han_noun)
    )


def distinct(keys: Ints) -> Ints:
    """Sorted distinct keys. Sorting is several times as fast as `np.unique`'s hashing."""
    ordered = np.sort(keys)
    return np.compress(np.diff(ordered, prepend=-1) != 0, ordered)
