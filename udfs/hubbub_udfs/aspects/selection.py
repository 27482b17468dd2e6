"""Choosing the top phrases of one language so that each says something of its own."""

from collections.abc import Iterator, Sequence

import numpy as np

from hubbub_udfs.aspects import kinds, marks
from hubbub_udfs.aspects.phrases import Phrases, holders
from hubbub_udfs.aspects.scoring import commonest
from hubbub_udfs.aspects.variants import CLOSE_POOL, SAME_MEANING, is_glossed, similarities
from hubbub_udfs.compiled import Ints
from hubbub_udfs.meaning import Meaning
from hubbub_udfs.text.corpus import Corpus

# Two phrases in so many of the same wordings (Jaccard) are one talking point. Half as many will do
# if they have a word in common.
SAME_TALK = 0.4
# Words this close are too often synonyms for both to be shown, though not always enough to merge.
CLOSE_MEANING = 0.75
# And so are these, if one is spelt within the other.
CLOSE_SPELLING = 0.5
# The word for an entity's trade is by far its commonest, in this share of the wordings at least. It
# goes with this share of the next TRADE_RIVALS candidates, and is among as many of the most central
# in meaning.
TRADE_SHARE = 0.1
TRADE_SPREAD = 0.8
TRADE_RIVALS = 20
_BATCH = 32


def top(
    phrases: Phrases, ranked: Ints, given: Sequence[int], trade: Sequence[int], meaning: Meaning
) -> Iterator[int]:
    """As published: simply in order. The `given` phrases are in the result already."""
    return (phrase for phrase in ranked.tolist() if phrase not in given)


def distinct(
    phrases: Phrases, ranked: Ints, given: Sequence[int], trade: Sequence[int], meaning: Meaning
) -> Iterator[int]:
    """In order, without the word for the trade, or a phrase that earlier ones have said."""
    order = np.append(given, ranked[~np.isin(ranked, given)]).astype(np.int64)
    sizes, words = np.diff(phrases.wordings.indptr), _telling_words(phrases)
    said: set[int] = {word for phrase in trade for word in words[phrase]}
    named: set[tuple[int, ...]] = set()
    close = _close_meanings(phrases, order[:CLOSE_POOL], meaning)
    chosen: list[int] = []
    for start in range(0, len(order), _BATCH):
        batch = order[start : start + _BATCH]
        for phrase, shared in zip(batch.tolist(), phrases.shared_wordings(batch), strict=True):
            overlaps = shared[chosen] / np.maximum(
                sizes[phrase] + sizes[chosen] - shared[chosen], 1
            )
            near = [chosen[place] for place in np.flatnonzero(overlaps >= SAME_TALK / 2).tolist()]
            is_repeat = (
                overlaps.max(initial=0) >= SAME_TALK
                or any(not set(words[phrase]).isdisjoint(words[other]) for other in near)
                or (bool(words[phrase]) and said.issuperset(words[phrase]))
                # Lost bags are among the bags.
                or any(words[phrase][start:] in named for start in range(1, len(words[phrase])))
                or any((phrase, other) in close for other in chosen[:CLOSE_POOL])
            )
            if phrase in given or not is_repeat:
                chosen.append(phrase)
                said.update(words[phrase])
                named.add(words[phrase])
                if phrase not in given:
                    yield phrase


def _telling_words(phrases: Phrases) -> list[tuple[int, ...]]:
    """Each phrase's words, head last, with synonyms as one. Great ad says no more than ad."""
    stream = phrases.stream
    own = stream.word_marks[phrases.words]
    is_idle = (own & (marks.GENERIC | marks.NAME | marks.STOP) != 0) | (phrases.words < 0)
    is_idle[:, 0] |= phrases.opens_with_opinion
    is_idle[:, 1:] |= (own[:, 1:] & marks.OPINION != 0) & phrases.ends_with_opinion[:, None]
    is_idle[list(phrases.apart)] = True
    ideas = np.where(is_idle, -1, stream.terms.ideas(stream.language)[phrases.term_table])
    ideas = ideas[:, ::-1] if stream.language.is_head_first else ideas
    return [tuple(idea for idea in row if idea >= 0) for row in ideas.tolist()]


def trade_words(phrases: Phrases, before: Corpus, meaning: Meaning) -> list[int]:
    """The word for all that the entity does or is, if there is one: flight, of an airline.

    A big story can be as common. But it comes and goes, or has few of the other subjects beside it,
    or is unlike them in meaning.
    """
    rows, sizes = commonest(phrases.group_counts)[:CLOSE_POOL], np.diff(phrases.wordings.indptr)
    (word, *_), rivals, total = rows.tolist(), rows[1 : TRADE_RIVALS + 1], phrases.wordings.shape[1]
    rate, is_own_word = sizes[word] / total, word >= len(phrases.requested)
    is_noun = phrases.sizes[word] == 1 and not kinds.is_name(phrases)[word]
    if not (is_own_word and is_noun and rate >= TRADE_SHARE and len(rivals) == TRADE_RIVALS):
        return []
    if sizes[rivals[0]] > kinds.MOSTLY * sizes[word]:
        return []
    quarters = np.histogram(phrases.tally.groups.row(word), 4, (0, total))[0]
    goes_with = 2 * phrases.shared_wordings(rows[:1])[0, rivals] > rate * sizes[rivals]
    if 2 * quarters.min() < quarters.mean() or goes_with.mean() < TRADE_SPREAD:
        return []
    stream = phrases.stream
    earlier = len(holders(before, stream.terms, stream.word_marks, [phrases.spellings(word)])[0])
    is_news = 2 * earlier * len(stream.corpus) < phrases.tally.tweets.sizes[word] * len(before)
    centrality = (similarities(phrases, rows, meaning) * np.sqrt(sizes[rows])).sum(axis=1)
    return [] if is_news or (centrality > centrality[0]).sum() >= TRADE_RIVALS else [word]


def _close_meanings(phrases: Phrases, rows: Ints, meaning: Meaning) -> set[tuple[int, int]]:
    rows = rows[~kinds.is_name(phrases)[rows] & ~np.isin(rows, phrases.apart)]
    texts = np.array([phrases.texts[row] for row in rows.tolist()], str)
    cosines = similarities(phrases, rows, meaning)
    is_within = np.strings.find(texts[:, None], texts) >= 0  # fire, bushfire
    least = SAME_MEANING if is_glossed(phrases.stream, meaning) else CLOSE_MEANING
    is_close = cosines >= np.where(is_within | is_within.T, CLOSE_SPELLING, least)
    # A phrase lies close to its own words, and yet may make another point.
    is_close &= phrases.sizes[rows] == phrases.sizes[rows][:, None]
    return {(one, other) for one, other in rows[np.argwhere(is_close)].tolist()}
