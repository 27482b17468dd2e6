"""Rebuild the shipped Chinese-English dictionary: python -m training.dictionary.

CC-CEDICT often lists an old or literal sense first: 粉丝 is noodles before it is a fan. So a common
word's senses are put in order of their closeness to it in a multilingual sentence embedding.
That also glosses the common compounds which the dictionary lacks.
"""

import itertools
import re
from collections.abc import Iterable

import numpy as np
import wordfreq
from sentence_transformers import SentenceTransformer

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.text.characters import DATA
from hubbub_udfs.text.dictionary import may_be_name
from hubbub_udfs.text.hashing import hash_words
from hubbub_udfs.text.languages.english import ENGLISH
from hubbub_udfs.text.translations import entries, senses
from hubbub_udfs.text.vocabulary import stem

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The teacher has seen too little of a rarer word to judge it.
LEAST_FREQUENCY = 3e-7
JUDGED_SENSES = 10
# In units of cosine: the dictionary's order and brevity settle near ties.
PLACE_COST = 0.015
WORD_COST = 0.02
FAR_BEHIND = 0.3
LEAST_COMPOSED = 0.6
SENSES = 3
GLOSS_WORDS = 3
READING = re.compile(r"\[([A-Za-z]+)")
SURNAME = re.compile(r"/surname ([A-Z][a-z]+)")


def embed(texts: Iterable[str]) -> dict[str, Floats]:
    listed = sorted(set(texts))
    model = SentenceTransformer(TEACHER, device="cpu")
    vectors = model.encode(listed, batch_size=256, normalize_embeddings=True)
    return dict(zip(listed, vectors, strict=True))


def shortened(sense: str) -> str:
    """Without an opening "to" or "a", or the description that follows a name."""
    sense = re.sub("^to (be )?|^an? | ?,.*", "", sense) or sense
    name = re.match(r"[A-Z]\S*(?: [A-Z]\S*)*", sense)
    return name.group() if name and len(sense.split()) > GLOSS_WORDS else sense


def usual_senses() -> dict[str, list[str]]:
    """Each word's senses, the most usual first."""
    listed = {word: own for word in entries() if not word.isascii() and (own := senses(word))}
    frequency = wordfreq.get_frequency_dict("zh")
    common = [word for word, share in frequency.items() if share >= LEAST_FREQUENCY]
    judged = {word: listed[word][:JUDGED_SENSES] for word in common if listed.get(word, [])[1:]}
    compounds = {
        word: [[shortened(sense) for sense in listed[part][:JUDGED_SENSES]] for part in parts]
        for word in common
        if (parts := halves(word, listed))
    }
    vectors = embed(
        [*judged, *compounds]
        + [shortened(sense) for own in judged.values() for sense in own]
        + [sense for parts in compounds.values() for own in parts for sense in own]
    )
    listed |= {word: in_order(vectors[word], own, vectors) for word, own in judged.items()}
    composed = {word: compose(vectors[word], parts, vectors) for word, parts in compounds.items()}
    listed |= {word: [*listed.get(word, []), new] for word, new in composed.items() if new}
    return {word: own[:SENSES] for word, own in listed.items()}


def halves(word: str, listed: dict[str, list[str]]) -> tuple[str, str] | None:
    """The two words of a compound. A listed one gains their literal sense: touch and screen."""
    if len(word) <= 2 * (word in listed) or (len(word) > 2 and may_be_name(word)):
        return None
    pairs = ((word[:cut], word[cut:]) for cut in range(len(word) - 1, 0, -1))
    return next((pair for pair in pairs if all(part in listed for part in pair)), None)


def cost(sense: str, own: list[str]) -> float:
    return PLACE_COST * own.index(sense) + WORD_COST * len(shortened(sense).split())


def in_order(word: Floats, own: list[str], vectors: dict[str, Floats]) -> list[str]:
    scores = {sense: word @ vectors[shortened(sense)] - cost(sense, own) for sense in own}
    ranked = sorted(scores, key=lambda sense: -scores[sense])
    return [sense for sense in ranked if scores[sense] > scores[ranked[0]] - FAR_BEHIND]


def compose(word: Floats, parts: list[list[str]], vectors: dict[str, Floats]) -> str | None:
    """The senses of a compound's two parts that together come closest to it, if close."""
    stop_words = ENGLISH.word_list("stop_words")
    firsts, seconds = ([sense for sense in own if sense not in stop_words] or own for own in parts)

    def score(first: str, second: str) -> float:
        both = vectors[first] + vectors[second]
        cosine = word @ both / np.linalg.norm(both)
        return float(cosine - (cost(first, firsts) + cost(second, seconds)) / 2)

    best = max(itertools.product(firsts, seconds), key=lambda pair: score(*pair))
    return " ".join(dict.fromkeys(best)) if score(*best) >= LEAST_COMPOSED else None


def gloss(own: list[str]) -> str:
    short = [shortened(sense).rstrip("!") or sense for sense in own]
    is_name = short[0][0].isupper()
    return next((each for each in short if is_name or len(each.split()) <= GLOSS_WORDS), short[0])


def weighted_stems(own: list[str]) -> list[tuple[str, int]]:
    """Each stem with the inverse of its weight: a sense's words share one over its rank."""
    found = []
    for rank, sense in enumerate(own, 1):
        words = [
            w
            for w in re.findall("[a-z]+", sense.lower())
            if w not in ENGLISH.word_list("stop_words")
        ]
        found += [(each, rank * len(words)) for each in stem(words)]
    return found


def as_lines(texts: Iterable[str]) -> Ints:
    return np.frombuffer("".join(f"{text}\n" for text in texts).encode(), np.uint8)


def by_character(find: re.Pattern[str]) -> Ints:
    found = ((word, find.search(entry)) for word, entry in entries().items() if len(word) == 1)
    return as_lines(word + match[1] for word, match in found if match)


def main() -> None:
    found = usual_senses()
    keys, firsts = np.unique(hash_words(words := list(found)), return_index=True)
    usual = {words[first]: found[words[first]] for first in firsts.tolist()}
    stems = [weighted_stems(own) for own in usual.values()]
    spelled, numbers = np.unique([each for own in stems for each, _ in own], return_inverse=True)
    np.savez(
        DATA / "dictionary.npz",
        words=as_lines(usual),
        keys=keys,
        glosses=as_lines(map(gloss, usual.values())),
        counts=np.array(list(map(len, stems)), np.uint8),
        stems=np.array(numbers.tolist(), np.uint16),
        divisors=np.array([divisor for own in stems for _, divisor in own], np.uint8),
        hashes=hash_words(spelled.tolist()),
        readings=by_character(READING),
        surnames=by_character(SURNAME),
    )


if __name__ == "__main__":
    main()
