"""Counting the spellings and synonyms of one thing as one aspect."""

import itertools
import re
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from hubbub_udfs.aspects import kinds, variants
from hubbub_udfs.aspects.kinds import MOSTLY, OFTEN
from hubbub_udfs.aspects.phrases import Phrases
from hubbub_udfs.aspects.tally import USES, VOICES, Lists, Tally
from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.meaning import Meaning
from hubbub_udfs.text.ragged import offsets_of

# Only the commonest candidates can rank, so only they are merged.
POOL = 600
# Rarer candidates than so many are not kept: the largest k needs about half as many.
MOST_CANDIDATES = 4_000
# A name of this many letters is several words, though it may not show where they part.
LONG_NAME = 10
# A phrase that stands inside one longer phrase more often than not is a fragment of it. It is
# taken to have a few more uses on its own, since three of five prove little.
FRAGMENT_SHARE, FRAGMENT_DOUBT = 0.5, 2


def merge(phrases: Phrases, meaning: Meaning) -> Phrases:
    """Each aspect under its commonest phrase. A requested phrase always names its own."""
    order = _by_precedence(phrases)
    pool = phrases.take(order[: POOL + len(phrases.requested)])
    ideas = variants.ideas(pool.stream)
    parts = variants.with_related_words(pool, ideas)
    heads = _Heads(parts, len(pool))
    heads.join_equal(_idea_keys(parts, ideas))
    heads.join_equal([variants.run_together(text) for text in parts.texts])
    heads.join_equal([frozenset(re.split("[ -]", text)) for text in parts.texts])
    for short, long in itertools.chain(
        variants.abbreviations(pool), variants.same_meanings(pool, meaning)
    ):
        heads.join(short, long)
    _absorb_fragments(pool, heads)
    heads.drop(np.flatnonzero(_lengthens_name(pool)))

    rest = phrases.take(order[len(pool) : MOST_CANDIDATES + len(pool.requested)])
    is_taken = np.isin(rest.term_table[:, 0], parts.term_table[len(pool) :, 0])
    is_taken &= rest.sizes == 1
    return _united(parts, heads.settled(), rest.take(np.flatnonzero(~is_taken & ~_has_name(rest))))


def _idea_keys(phrases: Phrases, ideas: Ints) -> list[frozenset[int]]:
    """Each phrase's words without the linking ones, as numbers that synonyms share. A name has no
    synonyms: Stone is not Rock.
    """
    terms, is_stop = phrases.term_table, phrases.stream.corpus.vocabulary.is_stop[phrases.words]
    numbers = np.where(kinds.is_name(phrases)[:, None], len(ideas) + terms, ideas[terms])
    numbers[(terms < 0) | is_stop] = -1
    return [frozenset(row) - {-1} for row in numbers.tolist()]


class _Heads:
    """Which phrase names the aspect that each phrase is counted in: the earlier, unless said."""

    def __init__(self, parts: Phrases, candidates: int) -> None:
        self._parent, self._candidates, self._apart = (
            list(range(len(parts))),
            candidates,
            parts.apart,
        )
        self._requested = len(parts.requested)
        self._dropped: set[int] = set()
        self.sizes: list[int] = parts.group_counts.tolist()

    def __getitem__(self, phrase: int) -> int:
        while self._parent[phrase] != phrase:
            phrase = self._parent[phrase]
        return phrase

    def join(self, one: int, other: int) -> None:
        self.put(*sorted((self[one], self[other]), reverse=True))

    def join_equal(self, keys: Sequence[Hashable]) -> None:
        firsts: dict[Hashable, int] = {}
        for phrase, key in enumerate(keys):
            if key and phrase not in self._apart and firsts.setdefault(key, phrase) != phrase:
                self.join(firsts[key], phrase)

    def put(self, phrase: int, head: int) -> None:
        if phrase != head and phrase >= self._requested and head not in self._apart:
            self._parent[phrase] = head
            self.sizes[head] += self.sizes[phrase]

    def drop(self, phrases: Ints | list[int]) -> None:
        self._dropped.update(int(phrase) for phrase in phrases if phrase >= self._requested)

    def settled(self) -> Ints:
        """Each phrase's head, or -1."""
        heads = np.array([self[phrase] for phrase in range(len(self._parent))], np.int64)
        return np.where(
            (heads >= self._candidates) | np.isin(heads, list(self._dropped)), -1, heads
        )


def _by_precedence(phrases: Phrases) -> Ints:
    """The requested, then the commonest. Ties go by the alphabet, and not by the tweets' order."""
    order = np.lexsort((np.array(phrases.texts), -phrases.counts["voices"]))
    count = len(phrases.requested)
    order = order[order >= count]
    # Within the pool, a hashtag comes after the words that it runs together.
    order[:POOL] = order[:POOL][np.argsort(kinds.is_tag(phrases)[order[:POOL]], kind="stable")]
    return np.append(np.arange(count), order)


def _absorb_fragments(pool: Phrases, heads: _Heads) -> None:
    """What is mostly the end of a longer phrase counts as that (toll, death toll), and so does
    either part of a person's name. What is mostly its start is dropped. A phrase that holds the
    entity's name stays only in the place of such a fragment: meteor shower.
    """
    # Great ad is no name for ad.
    phrases = np.flatnonzero(~pool.opens_with_opinion & ~pool.ends_with_opinion).tolist()
    numbers = {pool.terms(phrase): phrase for phrase in phrases}
    kind_of, has_name = kinds.kinds(pool), _has_name(pool)
    is_name = kinds.is_name(pool) & ~has_name
    sizes, is_needed = list(heads.sizes), ~has_name
    own_sizes = pool.group_counts.tolist()
    # Short phrases go first, so that a fragment follows its holder into a still longer one.
    for terms, phrase in sorted(numbers.items(), key=lambda item: len(item[0])):
        for start, stop in itertools.combinations(range(len(terms) + 1), 2):
            part = numbers.get(terms[start:stop], phrase)
            long, short = heads[phrase], heads[part]
            if long == short or short != part:
                continue
            is_same_person = kind_of(phrase) == kinds.PERSON == kind_of(part)
            doubt = 0 if is_same_person or has_name[phrase] else FRAGMENT_DOUBT
            pairs = (sizes[long], sizes[short]), (own_sizes[phrase], own_sizes[part])
            share = min(inside / (everywhere + doubt) for inside, everywhere in pairs)
            least = MOSTLY if has_name[phrase] else FRAGMENT_SHARE
            if share >= (OFTEN if is_same_person else least):
                is_needed[phrase] |= start > 0 and not has_name[part]
                # Many a city is not New York City.
                is_plain = kinds.look_up(kinds.words_of(pool, part)[-1])[1] != kinds.NAME
                is_head = start == 0 if pool.stream.language.is_head_first else stop == len(terms)
                if is_same_person or (is_head and not (is_plain and is_name[phrase])):
                    heads.put(short, long)
                else:
                    heads.drop([short])
    heads.drop(np.flatnonzero(~is_needed))


def _has_name(phrases: Phrases) -> Bools:
    return np.asarray(2 * phrases.counts["with_name"] >= phrases.counts["uses"])


def _lengthens_name(pool: Phrases) -> Bools:
    """The entity's name spelt apart or cut short, and the rest of a name that was declared in part:
    what nearly always follows it, or is the only name to follow it and is a surname or a word like
    Bank.
    """
    names = {variants.run_together(name.strip("@$#*")) for name in pool.stream.terms.names}
    is_odd = (pool.share("as_proper_noun") >= OFTEN) | (pool.rarest < kinds.RARE_WORD)
    is_odd |= kinds.is_upper(pool)
    texts = map(variants.run_together, pool.texts)
    found = np.array(
        [
            any(text == name or (odd and _is_short_for(text, name)) for name in names)
            for text, odd in zip(texts, is_odd.tolist(), strict=True)
        ],
        np.bool_,
    )
    is_one_word = pool.sizes == 1
    follows = pool.counts["after_name"] * (is_one_word & (pool.share("after_name") >= MOSTLY))
    if follows.any() and follows.max() >= MOSTLY * follows.sum():
        (word,) = kinds.words_of(pool, best := int(follows.argmax()))
        kind, use = kinds.look_up(word)
        is_surname = kind is None and (kinds.PERSON, kinds.NAME) in map(kinds.look_up, names)
        is_usual = follows[best] >= MOSTLY * pool.stream.is_leader.sum()
        is_more_name = (kind, use) in ((kinds.PERSON, kinds.NAME), (kinds.ORGANISATION, kinds.NOUN))
        if is_usual or is_surname or is_more_name:
            is_last = pool.term_table[:, :2] == pool.term_table[best, 0]
            is_short = pool.sizes <= 1 + _has_name(pool)
            found |= is_last.any(axis=1) & is_short
    return found


def _is_short_for(text: str, name: str) -> bool:
    """The start of a name (Skyblue, for skyblueair), or a long one's initials."""
    if len(text) > kinds.INITIALS:
        return name.startswith(text)
    letters = iter(name)
    is_within = all(letter in letters for letter in text)
    return len(name) >= LONG_NAME and text[:1] == name[:1] and is_within


def _united(parts: Phrases, heads: Ints, rest: Phrases) -> Phrases:
    """Each head with the tweets of all its members, and then the rest as they are."""
    every = replace(parts, tally=Tally.concatenate(t.tally.without_lists() for t in (parts, rest)))
    heads = np.append(heads, np.arange(len(parts), len(every)))
    kept = np.flatnonzero(heads >= 0)
    named, sizes = np.unique(heads[kept], return_counts=True)
    members = Lists(offsets_of(sizes), kept[np.lexsort((kept != heads[kept], heads[kept]))])

    several = np.flatnonzero(sizes > 1)
    own, joined = every.tally.take(named[several]), members.take(several)
    tweets, groups = parts.tally.tweets.unions(joined), parts.tally.groups.unions(joined)
    totals = np.add.reduceat(every.tally.counts[members.items], members.offsets[:-1])[several]
    own.counts[:, VOICES] = totals[:, VOICES] * groups.sizes.astype(np.int64) // totals[:, USES]
    both = Tally.concatenate([parts.tally, rest.tally, own._replace(tweets=tweets, groups=groups)])
    named[several] = len(every) + np.arange(len(several))
    return replace(parts, tally=both.take(named), merged=(every, members))
