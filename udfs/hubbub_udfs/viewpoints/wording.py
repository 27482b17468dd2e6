"""A viewpoint's label, keywords and focus, in the words its tweets use."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.text.corpus import Tag
from hubbub_udfs.text.glosses import glosses_by_part
from hubbub_udfs.text.lexicons import frequencies
from hubbub_udfs.viewpoints.fit import Fit, Topics, usual_rates
from hubbub_udfs.viewpoints.pooled import tally
from hubbub_udfs.viewpoints.posts import Posts

KEYWORDS = 8
TOPIC_KEYWORDS = 5
LABEL_PARTS = 3
LEAST_PART = 0.2  # of the first part's score, for a later part of a label
PHRASE_WORDS = 3
PHRASE_SHARE = 0.35  # of a word's uses must have the same neighbour, to make a phrase of the two
USES_READ = 100  # of a word, to find its phrase
OTHER_THAN_NOUN = 0.6
GENERIC = 0.5
WORDS_A_TWEET = 15
LEAST_LOG_LIFT = 0.3  # a word that every viewpoint uses must stand out by more than chance
FOCUS_SHARE = 0.03  # of a viewpoint's tweets, at least, have its focus as their entity
NAME_SHARE = 0.8  # as PHRASE_SHARE, for the words of one name
GLOSS_WORDS = 3
PLAIN_ENOUGH = 1e-5  # a first sense that is one word as common as this stands
COMMON_WORD = 1e-4  # a commoner word than this is no plainer, only vaguer
NO_WORDS = "(no content words)"


class Wording(NamedTuple):
    label: list[str]  # its parts
    keywords: list[str]
    focus: str | None


def word_viewpoints(posts: Posts, fit: Fit, copies: Ints) -> dict[int, Wording]:
    """The wording of each slot in use, given how many tweets each post stands for."""
    scores = _term_scores(posts, fit, copies)
    favoured = scores * _fitness_for_label(posts)
    phrases = _Phrases(posts, fit.slots)
    entities = _entity_scores(posts, fit)
    worded = {}
    for slot in fit.topics:
        focus = posts.entity_names[entities[slot].argmax()] if entities[slot].any() else None
        worded[slot] = Wording(
            phrases.label(slot, favoured[slot]) or [NO_WORDS],
            [posts.words[term] for term in _best(scores[slot], KEYWORDS)],
            focus and phrases.full_name(slot, focus),
        )
    return worded


def topic_keywords(posts: Posts, topics: Topics) -> list[list[str]]:
    """For each topic, the words that it uses more than the rest of its viewpoint does."""
    counts = topics.counts.sum(axis=2).T
    scores = counts**2 / np.maximum(counts.sum(axis=0), 1e-9)
    return [
        [posts.words[topics.terms[row]] for row in _best(topic, TOPIC_KEYWORDS)] for topic in scores
    ]


def in_english(phrases: Iterable[str]) -> list[str]:
    """Chinese phrases word for word, by the dictionary. What it lacks is left as it is."""
    return list(dict.fromkeys(" ".join(map(_gloss, phrase.split())) for phrase in phrases))


def listed(phrases: Iterable[str]) -> str:
    """Phrases as they are shown, without spaces between Chinese words."""
    return re.sub(r"(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])", "", ", ".join(phrases))


@lru_cache(maxsize=1 << 14)
def _gloss(word: str) -> str:
    parts = [] if word.isascii() else glosses_by_part(word, literal=True)
    return " ".join(map(_short_sense, parts)) or word


def _short_sense(senses: list[str]) -> str:
    senses = [re.sub("^to (be )?|^an? | ?,.*", "", sense) for sense in senses]
    name = re.match(r"[A-Z]\S*(?: [A-Z]\S*)*", senses[0])
    if name and len(senses[0].split()) > GLOSS_WORDS:
        return name.group()
    short = [sense for sense in senses if 0 < len(sense.split()) <= GLOSS_WORDS]
    if name or not short or frequencies(senses[:1])[0] >= PLAIN_ENOUGH:
        return (short or senses)[0]
    return max(short, key=lambda sense: _plainness(sense) / (1 + senses.index(sense)))


def _plainness(sense: str) -> float:
    """The dictionary often lists an old sense first. The usual one is short and common."""
    words = sense.lower().split()
    return min(float(frequencies(words).min()), COMMON_WORD) / len(words) ** 2


def _best(scores: Floats, count: int) -> list[int]:
    """The indices of the highest positive scores, highest first."""
    positive = np.flatnonzero(scores > 0)
    if len(positive) > 20 * count:
        positive = positive[scores[positive] >= np.sort(scores[positive])[-count]]
    best: list[int] = positive[np.argsort(-scores[positive], kind="stable")[:count]].tolist()
    return best


def _term_scores(posts: Posts, fit: Fit, copies: Ints) -> Floats:
    """[k, terms]: uses × log lift over the other viewpoints and general text.

    Uses are the geometric mean of this period's and all that are remembered. So a word must occur
    now, but a viewpoint's label does not turn on the accidents of a few tweets. Copies count now,
    as in its share: a viewpoint that is mostly one campaign must read as that.
    """
    owners, terms = posts.bags
    size = int(terms.max(initial=-1)) + 1
    cells = fit.slots[owners].astype(np.int64) * size + terms
    now = np.bincount(cells, copies[owners], len(fit.ids) * size).astype(np.float64)
    now = now.reshape(len(fit.ids), size)
    pooled = fit.counts[:size].sum(axis=2).T
    usual = usual_rates(
        pooled.sum(axis=0) / fit.tweets.sum(), WORDS_A_TWEET * posts.frequency[:size], len(fit.ids)
    )
    slots, terms = np.nonzero(now)
    lift = pooled[slots, terms] / fit.tweets[slots] / usual[terms]
    uses = np.sqrt(now[slots, terms] * pooled[slots, terms])
    now[slots, terms] = uses * np.maximum(np.log(lift) - LEAST_LOG_LIFT, 0.01)
    return now


def _fitness_for_label(posts: Posts) -> Floats:
    """Specific nouns make the best labels."""
    corpus = posts.corpus
    tags, words = corpus.tags[posts.tokens], corpus.words[posts.tokens]
    fitness = np.where((tags == Tag.NOUN) | (tags == Tag.PROPN), 1, OTHER_THAN_NOUN)
    fitness[corpus.vocabulary.is_generic[words]] = GENERIC
    return np.bincount(posts.terms, fitness) / np.bincount(posts.terms)


def _entity_scores(posts: Posts, fit: Fit) -> Floats:
    """[k, entities]: tweets × the viewpoint's share of that entity. Nothing for 'no entity'."""
    counts = tally(fit.slots, posts.entities, (len(fit.ids), len(posts.entity_names)))
    enough = counts >= np.maximum(2, FOCUS_SHARE * counts.sum(axis=1, keepdims=True))
    scores: Floats = enough * counts**2 / np.maximum(counts.sum(axis=0), 1)
    scores[:, 0] = 0
    return scores


class _Phrases:
    """Grows a word into the phrase that a viewpoint's tweets usually put it in."""

    def __init__(self, posts: Posts, slots: Ints) -> None:
        self._posts = posts
        keys = slots[posts.owners].astype(np.int64) * posts.size + posts.terms
        self._order = np.argsort(keys, kind="stable")
        self._keys = keys[self._order]
        adjacent = (np.diff(posts.tokens) == 1) & (np.diff(posts.owners) == 0)
        # The term just before each content word, and just after it; -1 where there is none.
        self._before = np.append(-1, np.where(adjacent, posts.terms[:-1], -1))
        self._after = np.append(np.where(adjacent, posts.terms[1:], -1), -1)
        self._spellings = posts.corpus.words[posts.tokens]

    def label(self, slot: int, scores: Floats) -> list[str]:
        parts: list[str] = []
        used: set[int] = set()
        for term in _best(scores, LABEL_PARTS * PHRASE_WORDS):
            if len(parts) == LABEL_PARTS or scores[term] < LEAST_PART * scores.max():
                break
            if term not in used:
                phrase, terms = self._grow(slot, term, PHRASE_SHARE, used)
                parts.append(phrase)
                used.update(terms)
        return parts

    def full_name(self, slot: int, word: str) -> str:
        """'hong kong' for 'kong'."""
        if word not in self._posts.words:
            return word
        return self._grow(slot, self._posts.words.index(word), NAME_SHARE, set())[0]

    def _grow(self, slot: int, term: int, share: float, taken: set[int]) -> tuple[str, list[int]]:
        key = slot * self._posts.size + term
        first, last = self._keys.searchsorted([key, key + 1]).tolist()
        if last - first < 2:
            return self._posts.words[term], [term]
        starts = self._order[first : last : (last - first) // USES_READ + 1]
        usual = share * len(starts)
        terms = [term]
        while len(terms) < PHRASE_WORDS:
            sides = self._before[starts], self._after[starts + len(terms) - 1]
            least = max(usual, 2 * len(terms))
            options = [
                (uses, side, neighbour)
                for side, neighbours in enumerate(sides)
                for neighbour, uses in Counter(neighbours.tolist()).items()
                if uses >= least and neighbour >= 0 and neighbour not in {*taken, *terms}
            ]
            if not options:
                break
            _, side, neighbour = max(options)
            starts = starts[sides[side] == neighbour] + side - 1
            terms.insert(len(terms) * side, neighbour)
        spelled = self._spellings[starts[:, None] + np.arange(len(terms))].tolist()
        commonest = Counter(map(tuple, spelled)).most_common(1)[0][0]
        return " ".join(self._posts.corpus.vocabulary.words[word] for word in commonest), terms
