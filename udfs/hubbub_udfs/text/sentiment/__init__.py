"""The mood of a text, or towards some of its words, on one scale in all languages."""

import numpy as np
import pyarrow as pa

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.mapping import Mapper
from hubbub_udfs.text.corpus import Corpus, Flag, Vocabulary, analyse
from hubbub_udfs.text.languages import OTHER
from hubbub_udfs.text.matching import match
from hubbub_udfs.text.sentiment.network import SHIPPED, Model, judge
from hubbub_udfs.text.sentiment.reading import read

LABELS = ("negative", "neutral", "positive")
NEGATIVE, NEUTRAL, POSITIVE = range(3)
# A word alone must be this likely to be negative, or positive, to count as an opinion word.
POLAR_PROBABILITY = 0.7
BATCH_TARGETS = 16_384


def towards(
    corpus: Corpus,
    tweets: Ints,
    first: Ints,
    last: Ints,
    each: Mapper = map,
    model: Model = SHIPPED,
) -> Floats:
    """The chances of the three LABELS towards each target, float32[targets, 3].

    A target is the tokens `first` to `last` of one of the `tweets`, which ascend. The entity's name
    is hidden from the model, so that Best Buy is not praise and no name starts with a handicap.
    """

    def judge_batch(start: int) -> Floats:
        own = slice(start, start + BATCH_TARGETS)
        rows, texts = np.unique(tweets[own], return_inverse=True)
        part = corpus.take(rows)
        shift = part.offsets[texts] - corpus.offsets[tweets[own]]
        reading = read(part, model.words)
        steps = reading.steps_of(first[own] + shift, last[own] + shift)
        return judge(model, reading, texts, *steps)

    batches = each(judge_batch, range(0, len(tweets), BATCH_TARGETS))
    return np.concatenate([np.empty((0, len(LABELS)), np.float32), *batches])


def probabilities(corpus: Corpus, each: Mapper = map) -> Floats:
    """Each tweet's chances of the LABELS towards the entity, or as a whole if it has no name."""
    return towards(corpus, np.arange(len(corpus)), *_first_names(corpus), each)


def of_texts(texts: pa.Array, targets: pa.Array, model: Model = SHIPPED) -> Floats:
    """Each text's chances towards its target, which matches as a keyword does, or as a whole where
    the target is NULL. They are NaN for a text that lacks its target, or is in another language.
    """
    chances = np.full((len(texts), len(LABELS)), np.nan, np.float32)
    encoded = targets.dictionary_encode(null_encoding="encode")
    numbers, is_text = encoded.indices.to_numpy(), texts.is_valid().to_numpy(zero_copy_only=False)
    groups, parts = [], []
    for number, target in enumerate(encoded.dictionary.to_pylist()):
        rows = np.flatnonzero((numbers == number) & is_text)
        keywords = [] if target is None else [target]
        groups.append(rows[match(texts.take(rows), keywords)] if keywords else rows)
        parts.append(analyse(texts.take(groups[-1]), keywords, tagged=False))
    corpus = Corpus.concatenate(parts)
    first, last = _first_names(corpus)
    _show_targets(corpus)
    known = np.flatnonzero(corpus.lang != OTHER)
    if len(known):
        found = towards(corpus, known, first[known], last[known], model=model)
        chances[np.concatenate(groups)[known]] = found
    return chances


def labels(chances: Floats) -> Ints:
    """The likeliest class of each row, as an index into LABELS: int8[n]."""
    return np.asarray(chances.argmax(axis=1), np.int8)


def shares(moods: Ints, wordings: Ints) -> Floats:
    """The share of each of the LABELS among tweets, given a number for each one's wording.

    A wording has one vote however often it is repeated, which its copies divide among them.
    """
    _, numbers, copies = np.unique(wordings, return_inverse=True, return_counts=True)
    votes = np.bincount(moods, 1 / copies[numbers], len(LABELS))
    return np.asarray(votes / votes.sum())


def word_polarity(vocabulary: Vocabulary) -> Ints:
    """Each word's class on its own, as an index into LABELS: by the lexicon, else by the model."""
    count = len(vocabulary)
    alone = Corpus(
        offsets=np.arange(count + 1),
        words=np.arange(count, dtype=np.int32),
        tags=np.zeros(count, np.uint8),
        flags=np.zeros(count, np.uint16),
        lang=vocabulary.lang,
        vocabulary=vocabulary,
        doubts=np.zeros((count, 0), np.uint8),
    )
    chances = probabilities(alone)
    is_clear = (chances.max(axis=1) >= POLAR_PROBABILITY) & ~vocabulary.is_stop
    by_model = np.where(is_clear, labels(chances), NEUTRAL)
    signs = np.sign(vocabulary.valence)
    return np.where(signs == 0, by_model, NEUTRAL + signs).astype(np.int8)


def _first_names(corpus: Corpus) -> tuple[Ints, Ints]:
    """The first and last token of each tweet's first name; of the whole tweet if it has none."""
    first, last = corpus.offsets[:-1].copy(), corpus.offsets[1:] - 1
    names = np.flatnonzero(corpus.has(Flag.NAME))
    owners = np.searchsorted(corpus.offsets, names, "right") - 1
    named, places = np.unique(owners, return_index=True)
    run_ends = np.flatnonzero(np.diff(names + owners, append=-1) != 1)
    first[named], last[named] = names[places], names[run_ends[np.searchsorted(run_ends, places)]]
    return first, last


def _show_targets(corpus: Corpus) -> None:
    """Let the model read a target, since a high price is not high quality. One that holds an
    opinion word with a capital is a name, and stays hidden.
    """
    is_opinion = (corpus.vocabulary.valence != 0)[corpus.words]
    is_name = corpus.count(corpus.has(Flag.NAME) & corpus.has(Flag.CAPITALISED) & is_opinion) > 0
    corpus.flags[~is_name[corpus.owners]] &= ~np.uint16(Flag.NAME)
