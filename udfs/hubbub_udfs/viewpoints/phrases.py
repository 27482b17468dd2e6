"""Growing a word into the phrase that a viewpoint's tweets put it in more often than not."""

from collections import Counter

import numpy as np

from hubbub_udfs.compiled import Ints
from hubbub_udfs.viewpoints.posts import Posts

PHRASE_WORDS = 3
USES_READ = 100  # of a word


class Phrases:
    def __init__(self, posts: Posts, slots: Ints) -> None:
        self._posts = posts
        keys = slots[posts.owners].astype(np.int64) * posts.size + posts.terms
        self._keys, self._order = np.divmod(np.sort(keys << 32 | np.arange(len(keys))), 1 << 32)
        adjacent = (np.diff(posts.tokens) == 1) & (np.diff(posts.owners) == 0)
        # The term just before each content word, and just after it; -1 where there is none.
        self._before = np.append(-1, np.where(adjacent, posts.terms[:-1], -1))
        self._after = np.append(np.where(adjacent, posts.terms[1:], -1), -1)
        self._spellings = posts.corpus.words[posts.tokens]

    def full_names(self, words: dict[int, str]) -> dict[int, str]:
        """'hong kong' for 'kong', in each slot."""
        vocabulary = self._posts.corpus.vocabulary
        uses = np.flatnonzero(vocabulary.is_among(words.values())[self._spellings])
        terms = dict(
            zip(self._spellings[uses].tolist(), self._posts.terms[uses].tolist(), strict=True)
        )
        term_of = {vocabulary.words[word]: term for word, term in terms.items()}
        return {
            slot: self.grow(slot, term_of[word], set())[0] if word in term_of else word
            for slot, word in words.items()
        }

    def grow(self, slot: int, term: int, taken: set[int]) -> tuple[str, list[int]]:
        """The commonest spelling of the phrase, and its terms. It holds none of `taken`."""
        key = slot * self._posts.size + term
        first, last = self._keys.searchsorted([key, key + 1]).tolist()
        if last - first < 2:
            return self._posts.words[term], [term]
        starts = self._order[first : last : (last - first) // USES_READ + 1]
        most = len(starts) // 2 + 1
        terms = [term]
        while len(terms) < PHRASE_WORDS:
            sides = self._before[starts], self._after[starts + len(terms) - 1]
            least = max(most, 2 * len(terms))
            # Only a side's median can be the neighbour of more than half.
            options = [
                (ordered.count(neighbour), side, neighbour)
                for side, ordered in enumerate(sorted(each.tolist()) for each in sides)
                if (neighbour := ordered[len(ordered) // 2]) >= 0
                and neighbour not in taken
                and neighbour not in terms
            ]
            uses, side, neighbour = max(options, default=(0, 0, 0))
            if uses < least:
                break
            starts = starts[sides[side] == neighbour] + side - 1
            terms.insert(len(terms) * side, neighbour)
        spelled = self._spellings[starts[:, None] + np.arange(len(terms))].tolist()
        commonest = Counter(map(tuple, spelled)).most_common(1)[0][0]
        return " ".join(self._posts.corpus.vocabulary.words[word] for word in commonest), terms
