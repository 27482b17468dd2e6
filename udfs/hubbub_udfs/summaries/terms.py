"""The words that carry a tweet's content, and how many words it takes to read."""

from dataclasses import dataclass

import numpy as np

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.summaries.vectors import Vectors
from hubbub_udfs.text.corpus import Corpus, Flag, Lang
from hubbub_udfs.text.hashing import intern
from hubbub_udfs.viewpoints.posts import owners_of

NOT_A_WORD = int(Flag.LINK | Flag.EMOJI | Flag.PUNCTUATION)
NOT_CONTENT = NOT_A_WORD | int(Flag.MENTION | Flag.BOILERPLATE | Flag.CUT_OFF | Flag.NAME)


def has(corpus: Corpus, flags: int) -> Bools:
    """For each token, whether it has one of the flags."""
    return np.asarray(corpus.flags & int(flags) != 0)


def is_content(corpus: Corpus) -> Bools:
    """For each token, whether it says something about the entity."""
    return np.asarray(~has(corpus, NOT_CONTENT) & ~corpus.vocabulary.is_stop[corpus.words])


def lengths(corpus: Corpus) -> Ints:
    """What each tweet costs of the word budget.

    That is the pieces between its spaces, and in Chinese its segmented words.
    """
    owner = owners_of(corpus)
    starts = has(corpus, Flag.SPACE_BEFORE) | (np.diff(owner, prepend=-1) != 0)
    is_chinese = has(corpus, Flag.HAN) | (corpus.lang[owner] == Lang.ZH.value)
    counted = starts | is_chinese & ~has(corpus, Flag.PUNCTUATION)
    return np.bincount(owner[counted], minlength=len(corpus))


def stem_sets(corpus: Corpus) -> Vectors:
    """Each tweet's distinct content stems, by hash and in the order of their hashes."""
    vocabulary = corpus.vocabulary
    hashes, ranks = np.unique(vocabulary.stem_hashes.view(np.int64), return_inverse=True)
    content = is_content(corpus)
    width = max(1, len(hashes))
    cells = np.sort(owners_of(corpus)[content] * width + ranks[corpus.words[content]])
    rows, stems = np.divmod(cells[np.diff(cells, prepend=-1) != 0], width)
    return Vectors.unit(np.bincount(rows, minlength=len(corpus)), hashes[stems], np.ones(len(rows)))


@dataclass(frozen=True)
class Rarity:
    """Inverse document frequencies among a period's distinct tweets."""

    keys: Ints
    weights: Floats
    """One for each key, then one for the stems that the period lacks."""

    @classmethod
    def among(cls, stems: Vectors) -> "Rarity":
        keys, tweets = np.unique(stems.keys, return_counts=True)
        return cls(keys, 1 + np.log((1 + len(stems)) / (1 + np.append(tweets, 0))))

    def weigh(self, stems: Vectors) -> Vectors:
        """Unit TF-IDF vectors."""
        numbers, _ = intern(np.append(self.keys, stems.keys).view(np.uint64))
        places = np.minimum(numbers[len(self.keys) :], len(self.keys))
        return Vectors.unit(stems.counts, stems.keys, self.weights[places])
