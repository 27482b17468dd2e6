"""A viewpoint's label, keywords and focus, in the words its tweets use."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.groups import best_of_each
from hubbub_udfs.text.corpus import Tag
from hubbub_udfs.viewpoints.fit import TOPICS, Fit, Topics, usual_rates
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
NO_WORDS = "(no content words)"
_SPACE_IN_CHINESE = re.compile(r"(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])")


class Wording(NamedTuple):
    label: list[str]  # its parts
    keywords: list[str]
    focus: str | None


def word_viewpoints(posts: Posts, fit: Fit) -> dict[int, Wording]:
    """The wording of each slot in use."""
    slots, terms, scores = _term_scores(posts, fit)
    keywords = _best_terms(slots, terms, scores, KEYWORDS)
    favoured = scores * _fitness_for_label(posts)[terms]
    leading = _best_terms(slots, terms, favoured, LABEL_PARTS * PHRASE_WORDS)
    phrases = _Phrases(posts, fit.slots)
    entities = _entity_scores(posts, fit).argmax(axis=1).tolist()
    focuses = phrases.full_names({s: posts.entity_names[e] for s, e in enumerate(entities) if e})
    return {
        slot: Wording(
            phrases.label(slot, leading[slot]) or [NO_WORDS],
            [posts.words[term] for term in keywords[slot]],
            focuses.get(slot),
        )
        for slot in np.flatnonzero(np.bincount(fit.slots)).tolist()
    }


def topic_keywords(posts: Posts, topics: Topics) -> dict[tuple[int, int], list[str]]:
    """By slot and topic, the words that it uses more than the rest of its viewpoint does."""
    counts = topics.counts.sum(axis=2)
    scores = counts**2 / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9)
    groups = topics.slots[:, None] * TOPICS + np.arange(TOPICS)
    terms = np.repeat(topics.terms, TOPICS)
    best = _best_terms(groups.ravel(), terms, scores.ravel(), TOPIC_KEYWORDS)
    return {divmod(group, TOPICS): [posts.words[t] for t in own] for group, own in best.items()}


def listed(phrases: Iterable[str]) -> str:
    """Phrases as they are shown, without spaces between Chinese words."""
    text = ", ".join(phrases)
    return text if text.isascii() else _SPACE_IN_CHINESE.sub("", text)


def _best_terms(
    groups: Ints, terms: Ints, scores: Floats, count: int
) -> defaultdict[int, dict[int, float]]:
    """Each group's terms with the highest positive scores, highest first."""
    best: defaultdict[int, dict[int, float]] = defaultdict(dict)
    chosen = best_of_each(groups, scores, count)
    columns = (column[chosen].tolist() for column in (groups, terms, scores))
    for group, term, score in zip(*columns, strict=True):
        best[group][term] = score
    return best


def _term_scores(posts: Posts, fit: Fit) -> tuple[Ints, Ints, Floats]:
    """Slots, their terms, and uses × log lift over the other viewpoints and general text.

    Uses are the geometric mean of this period's and all that are remembered. So a word must occur
    now, but a viewpoint's label does not turn on the accidents of a few tweets. Copies count now,
    as in its share: a viewpoint that is mostly one campaign must read as that.
    """
    owners, terms = posts.bags
    now = np.bincount(fit.slots[owners] * posts.size + terms, posts.copies[owners])
    cells = np.flatnonzero(now > 0)
    slots, terms = np.divmod(cells, posts.size)
    pooled = fit.counts[terms, slots].sum(axis=1)
    in_stream = np.einsum("tkw->t", fit.counts) / fit.tweets.sum()
    usual = usual_rates(in_stream, WORDS_A_TWEET * posts.frequency, len(fit.ids))
    lift = pooled / fit.tweets[slots] / usual[terms]
    uses = np.sqrt(now[cells] * pooled)
    return slots, terms, uses * np.maximum(np.log(lift) - LEAST_LOG_LIFT, 0.01)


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
        self._keys, self._order = np.divmod(np.sort(keys << 32 | np.arange(len(keys))), 1 << 32)
        adjacent = (np.diff(posts.tokens) == 1) & (np.diff(posts.owners) == 0)
        # The term just before each content word, and just after it; -1 where there is none.
        self._before = np.append(-1, np.where(adjacent, posts.terms[:-1], -1))
        self._after = np.append(np.where(adjacent, posts.terms[1:], -1), -1)
        self._spellings = posts.corpus.words[posts.tokens]

    def label(self, slot: int, scores: dict[int, float]) -> list[str]:
        """From the terms with the highest scores, highest first."""
        parts: list[str] = []
        used: set[int] = set()
        least = LEAST_PART * max(scores.values(), default=0)
        for term, score in scores.items():
            if len(parts) == LABEL_PARTS or score < least:
                break
            if term not in used:
                phrase, terms = self._grow(slot, term, PHRASE_SHARE, used)
                parts.append(phrase)
                used.update(terms)
        return parts

    def full_names(self, words: dict[int, str]) -> dict[int, str]:
        """'hong kong' for 'kong', in each slot."""
        vocabulary = self._posts.corpus.vocabulary
        uses = np.flatnonzero(vocabulary.is_among(words.values())[self._spellings])
        terms = dict(
            zip(self._spellings[uses].tolist(), self._posts.terms[uses].tolist(), strict=True)
        )
        term_of = {vocabulary.words[word]: term for word, term in terms.items()}
        return {
            slot: self._grow(slot, term_of[word], NAME_SHARE, set())[0] if word in term_of else word
            for slot, word in words.items()
        }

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
