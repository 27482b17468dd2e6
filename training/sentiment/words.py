"""Which words the sentiment model knows, and what it is told of each before training."""

import numpy as np
import pyarrow as pa
import wordfreq
from scipy.linalg import block_diag
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.text import lexicons
from hubbub_udfs.text.corpus import Corpus, Flag, Vocabulary, analyse
from hubbub_udfs.text.languages import LANGUAGES
from hubbub_udfs.text.sentiment.reading import SPECIAL_STEPS
from training.sentiment import sources
from training.teachers import MINILM, embed

COMMON_WORDS = 30_000
LEAST_USES = 3
COUNTERPARTS = 12_000
SAME_POLARITY = 0.1
LEAST_LIKENESS = 0.85
# Of the encoder's two kinds of vector.
COMPONENTS = (160, 96)


def known_words(corpus: Corpus) -> list[str]:
    """Each language's common words, the opinion words, and those that the training texts repeat."""
    listed = [*lexicons.vader_valences(), *lexicons.own_valences()]
    for language in sources.FOUNDERS.values():
        common = wordfreq.top_n_list(language.code, COMMON_WORDS)
        listed += [*common, *sorted(set("".join(common)))]
    unspelled = Flag.MENTION | Flag.CASHTAG | Flag.NUMBER
    found = set(map(str, range(11)))  # as in ratings
    for each, least in ((analyse(pa.array(listed), tagged=False), 1), (corpus, LEAST_USES)):
        uses = np.bincount(each.words[~each.has(unspelled)])
        found |= {each.vocabulary.words[word] for word in np.flatnonzero(uses >= least)}
    return sorted(found)


def relatives(vocabulary: Vocabulary) -> Ints:
    """The corrections that each step adds up: its own, then its stem's or those of its first
    and last characters: [steps, 3].
    """
    numbers: dict[str, int] = {}
    rows = [[f"special {step}"] * 3 for step in range(SPECIAL_STEPS)]
    for word, stem, lang in zip(vocabulary.words, vocabulary.stems, vocabulary.lang, strict=True):
        is_spaced = LANGUAGES[lang].is_spaced
        rows.append([word, word, f"stem {stem}"] if is_spaced else [word, word[0], word[-1]])
    return np.array([[numbers.setdefault(name, len(numbers)) for name in row] for row in rows])


def priors(vocabulary: Vocabulary) -> Floats:
    """A row for each special step, then for each word: its meaning, valence and role."""
    vectors = embed(vocabulary.words, MINILM)
    vectors /= np.linalg.norm(vectors, axis=2, keepdims=True) + 1e-6
    turns = np.zeros(len(vocabulary), np.bool_)
    for language, own in vocabulary.by_language():
        vectors[own] -= vectors[own].mean(axis=0)
        turns |= vocabulary.is_among(language.adversatives)
    meanings = [
        PCA(size, random_state=0).fit_transform(vectors[:, kind])
        for kind, size in enumerate(COMPONENTS)
    ]
    valence = vocabulary.valence
    roles = [valence.clip(0), valence.clip(None, 0), 4 * vocabulary.is_negation, 4 * turns]
    known = np.column_stack(
        [*(each / each.std() / 2 for each in meanings), *roles, vocabulary.is_stop]
    )
    return np.asarray(block_diag(3 * np.eye(SPECIAL_STEPS), known), np.float32)


def counterparts(vocabulary: Vocabulary, priors: Floats) -> dict[str, Ints]:
    """For each language, the step that stands for each step in it: its nearest common word.

    Function words, which the encoder pairs badly, and words with no near one stay as they are.
    """
    meanings = normalize(priors[SPECIAL_STEPS:, SPECIAL_STEPS:][:, : COMPONENTS[0]])
    kinds = np.sign(vocabulary.valence) + 3 * vocabulary.is_negation
    is_word = np.fromiter((word[0].isalpha() for word in vocabulary.words), np.bool_)
    is_word &= ~vocabulary.is_stop & ~vocabulary.is_negation & (vocabulary.lengths > 1)
    found: dict[str, Ints] = {}
    for language, own in vocabulary.by_language():
        own = own[is_word[own]]
        common = own[np.argsort(-vocabulary.frequency[own], kind="stable")[:COUNTERPARTS]]
        nearest = np.arange(len(vocabulary))
        foreign = np.flatnonzero(is_word & (vocabulary.lang != language.number))
        for words in np.array_split(foreign, 1 + len(foreign) // 1000):
            # Opposites lie close together, so a word of the same polarity is preferred.
            scores = meanings[words] @ meanings[common].T
            scores += np.float32(SAME_POLARITY) * (kinds[words, None] == kinds[common])
            nearest[words] = np.where(
                scores.max(1) > LEAST_LIKENESS, common[scores.argmax(1)], words
            )
        found[language.code] = np.append(np.arange(SPECIAL_STEPS), SPECIAL_STEPS + nearest)
    return found
