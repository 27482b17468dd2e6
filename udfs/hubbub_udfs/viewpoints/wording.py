"""A viewpoint's label, keywords and focus, in the words its tweets use."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.groups import best_of_each
from hubbub_udfs.text.languages import join_words
from hubbub_udfs.viewpoints.fit import TOPICS, Topics, Wording
from hubbub_udfs.viewpoints.labels import Cells, choose_labels, misfits
from hubbub_udfs.viewpoints.phrases import Phrases
from hubbub_udfs.viewpoints.pooled import tally
from hubbub_udfs.viewpoints.posts import Posts

KEYWORDS = 8
TOPIC_KEYWORDS = 5
FOCUS_SHARE = 0.03  # of a viewpoint's tweets, at least, have its focus as their entity
OTHER_LABEL = "other"
NO_WORDS = "(no content words)"


def word_viewpoints(
    posts: Posts, slots: Ints, counts: Floats, tweets: Floats, likeness: Floats | None = None
) -> tuple[list[Wording], Bools]:
    """The wording of each slot and then of 'other', and which tweets belong there.

    `counts` and `tweets` are a `Fit`'s. Without each tweet's `likeness` to its viewpoint, all fit.
    """
    cells, phrases = Cells.of(posts, slots, counts, tweets), Phrases(posts, slots)
    labels, is_holder = choose_labels(posts, slots, cells, phrases)
    is_other = np.zeros(len(slots), np.bool_)
    if likeness is not None:
        is_other = misfits(posts, slots, likeness, is_holder)
    scores = cells.tweets(posts, posts.copies * ~is_other) * cells.worths
    keywords = _best_words(posts, cells.slots, cells.terms, scores, KEYWORDS)
    focuses = phrases.full_names(_focuses(posts, slots, ~is_other))
    wordings = [
        Wording(labels.get(slot, [NO_WORDS]), keywords[slot], focuses.get(slot))
        for slot in range(len(tweets))
    ]
    uses, terms = is_other @ posts.holds, np.arange(len(posts.stems))
    commonest = _best_words(posts, np.zeros_like(terms), terms, uses, KEYWORDS)[0]
    return [*wordings, Wording([OTHER_LABEL], commonest, None)], is_other


def topic_keywords(posts: Posts, topics: Topics) -> dict[tuple[int, int], list[str]]:
    """By slot and topic, the words that it uses more than the rest of its viewpoint does."""
    counts = topics.counts.sum(axis=2)
    scores = counts**2 / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9)
    groups = topics.slots[:, None] * TOPICS + np.arange(TOPICS)
    terms = np.repeat(topics.terms, TOPICS)
    best = _best_words(posts, groups.ravel(), terms, scores.ravel(), TOPIC_KEYWORDS)
    return {divmod(group, TOPICS): words for group, words in best.items()}


def listed(phrases: Iterable[str]) -> str:
    """Phrases as they are shown."""
    return ", ".join(join_words(phrase.split()) for phrase in phrases)


def _best_words(
    posts: Posts, groups: Ints, terms: Ints, scores: Floats, count: int
) -> defaultdict[int, list[str]]:
    """Each group's terms with the highest positive scores, highest first."""
    best: defaultdict[int, list[str]] = defaultdict(list)
    chosen = best_of_each(groups, scores, count)
    for group, term in zip(groups[chosen].tolist(), terms[chosen].tolist(), strict=True):
        best[group].append(posts.words[term])
    return best


def _focuses(posts: Posts, slots: Ints, is_counted: Bools) -> dict[int, str]:
    """By slot, the entity with the most tweets × the viewpoint's share of that entity."""
    shape = slots.max() + 1, len(posts.entity_names)
    counts = tally(slots[is_counted], posts.entities[is_counted], shape)
    enough = counts >= np.maximum(2, FOCUS_SHARE * counts.sum(axis=1, keepdims=True))
    scores = enough * counts**2 / np.maximum(counts.sum(axis=0), 1)
    scores[:, 0] = 0
    best = enumerate(scores.argmax(axis=1).tolist())
    return {slot: posts.entity_names[entity] for slot, entity in best if entity}
