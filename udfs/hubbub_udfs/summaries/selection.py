"""Filling the default summary: first the places that are owed, then whatever adds most."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from hubbub_udfs.compiled import Bools, Floats
from hubbub_udfs.summaries.candidates import (
    EMPTY,
    FRAGMENT,
    SPAM,
    WHOLE,
    Candidates,
    places_within,
    voice_of_each,
)
from hubbub_udfs.summaries.coranking import Graph
from hubbub_udfs.summaries.cover import Cover
from hubbub_udfs.summaries.excerpts import Excerpt, excerpt
from hubbub_udfs.summaries.figures import updates
from hubbub_udfs.summaries.retelling import Retellings
from hubbub_udfs.summaries.settings import Settings
from hubbub_udfs.summaries.shown import Gist
from hubbub_udfs.summaries.summary import USUAL_WORDS, Pick, Shortfall, Summary, Task
from hubbub_udfs.summaries.terms import Terms, row_of
from hubbub_udfs.text.corpus import Corpus, analyse
from hubbub_udfs.text.languages import BY_CODE, LANGUAGES
from hubbub_udfs.text.spam import is_flood

# The words that are kept for each place that is owed, and the fewest worth an excerpt.
PLACE = 25
# Meanings are read for this many of each viewpoint's best tweets, and for the best of all.
DEPTH = 10
# A fragment may take the place of a viewpoint with this many tweets. If the largest has this many
# wordings, it is a lasting subject and not one story, and may be heard again in other words.
MANY = 10


class Ranking(NamedTuple):
    """The co-ranked candidates, and the tweets of earlier summaries."""

    tweets: Candidates
    stems: Terms
    shown: list[Gist]
    graph: Graph
    novelty: Floats
    coverage: Floats
    merit: Floats


class Draft:
    """A summary in the making. Its arrays run over the candidates."""

    def __init__(self, task: Task, ranking: Ranking, settings: Settings) -> None:
        self._task, self._ranking, self._settings = task, ranking, settings
        self._tweets = tweets = ranking.tweets
        self._langs, self._allowances = tweets.corpus.lang, task.allowances()
        self._longest = np.array([2 * each.long_tweet for each in LANGUAGES])[self._langs]
        self._is_flood = is_flood(tweets.copies, len(task.day.corpus)) & (tweets.grades > EMPTY)
        ids, sizes = np.unique(task.day.viewpoints, return_counts=True)
        self._sizes = Counter(dict(zip(ids[ids >= 0].tolist(), sizes[ids >= 0], strict=True)))
        # An account has one place, or its equal share of the words if there are few accounts.
        self._quota = task.words / max(1, len(np.unique(tweets.accounts[tweets.grades > SPAM])))
        # In a short summary merit counts for less: there is room only for what is typical.
        self._merit = ranking.merit ** (settings.merit_power * min(1, task.words / USUAL_WORDS))

        self._picks: dict[int, Pick] = {}
        self._used: Counter[int] = Counter()  # words, by language
        self._turns = np.zeros(len(tweets.rows))  # the places that a tweet's viewpoint has
        self._spoken = np.zeros(len(tweets.rows))  # the words that its account has
        self._cover = Cover(tweets.corpus, self._chances())
        said = [each.stems for each in ranking.shown]
        is_update = updates(task.day.corpus, voice_of_each(task.day), said)[tweets.rows]
        self._likeness = ranking.graph.similarity.max(axis=1, initial=0) * ~is_update
        self._is_open = (tweets.grades > SPAM) & (self._likeness < settings.same_words)
        self._is_listed = self._shortlist() & (tweets.grades > SPAM)
        self._is_open &= self._is_listed
        listed = np.flatnonzero(self._is_listed | self._is_flood)
        self._retellings = Retellings(tweets.corpus, listed, task.meaning, settings.same_meaning)
        if task.history:
            told = np.array([each.meaning for each in ranking.shown])
            langs = np.array([BY_CODE[each.lang].number for each in task.history])
            retold = self._retellings.of(told, langs)
            self._is_open[retold] &= is_update[retold]

    def finish(self) -> Summary:
        """Each language has its allowance, the smallest first, and then any has what is left."""
        readable = {lang: self._is_readable(lang) for lang in self._allowances}
        limit = 0
        for lang, allowance in reversed(self._allowances.items()):
            limit = min(limit + allowance, self._task.words)
            self._give_places(lang, limit)
            if not self._used[lang]:
                self._add_best(readable[lang], limit - self._used.total(), self._scores())
            self._fill(readable[lang], limit)
        if len(readable) > 1:
            self._fill(np.logical_or.reduce(list(readable.values())), limit)
        order = sorted(self._picks, key=lambda at: -self._sizes[self._tweets.viewpoints[at]])
        shortfalls = {lang: why for lang in readable if (why := self._lacks(lang, readable[lang]))}
        return Summary([self._picks[at] for at in order], shortfalls)

    def _chances(self) -> Floats:
        """How often each tweet would occur in a random summary of its language."""
        tweets = self._tweets
        allowed = np.array([self._allowances.get(each.number, 0) for each in LANGUAGES])
        written = np.bincount(self._langs, tweets.voices * tweets.lengths.clip(1))
        return np.asarray(tweets.voices * allowed[self._langs] / written[self._langs])

    def _scores(self) -> Floats:
        ranking, settings = self._ranking, self._settings
        gains = self._cover.holds @ self._cover.worth / self._tweets.lengths.clip(1)
        saliency = (ranking.novelty + ranking.coverage) / (1 + self._turns)
        unlikeness = abs(1 - self._likeness) ** settings.unlikeness_power
        return np.asarray(gains * saliency**settings.saliency_power * self._merit * unlikeness)

    def _shortlist(self) -> Bools:
        """The best of each viewpoint, and as many of the best of all as the summary has words.

        Fragments and tweets that need cutting are listed apart, so that they crowd out no others.
        """
        tweets, words = self._tweets, self._task.words
        scores = self._scores()
        scores = np.where(self._is_open, scores, -1 / (1 + scores))  # Repeats come last.
        is_choice = (tweets.grades == WHOLE) & self._is_apt(words)
        is_best = is_choice & self._is_open & (places_within(is_choice.astype(int), scores) < words)
        is_listed = places_within(2 * tweets.viewpoints + is_choice, scores) < DEPTH
        return np.asarray(is_best | is_listed)

    def _give_places(self, lang: int, limit: int) -> None:
        """To floods, the largest viewpoint and new stories, by size, while each can have PLACE."""
        tweets, is_own = self._tweets, self._langs == lang
        floods = np.flatnonzero(self._is_flood & is_own)
        present = set() if self._is_stray(lang) else set(tweets.viewpoints[is_own].tolist())
        own = [viewpoint for viewpoint, _ in self._sizes.most_common() if viewpoint in present]
        owed = own[:1] + [viewpoint for viewpoint in own[1:] if viewpoint in self._task.day.new]
        self._is_open[floods] = True
        places = [(tweets.copies[at], tweets.rows == tweets.rows[at]) for at in floods]
        for viewpoint in owed:
            if viewpoint not in tweets.viewpoints[floods]:
                members = self._speakers(viewpoint, is_largest=viewpoint == own[0])
                places += [(self._sizes[viewpoint], members)] if members.any() else []
        places.sort(key=lambda place: -place[0])
        del places[(limit - self._used.total()) // PLACE :]
        while places:
            _, members = places.pop(0)
            self._add_best(
                members, limit - self._used.total() - PLACE * len(places), self._scores()
            )

    def _speakers(self, viewpoint: int, is_largest: bool) -> Bools:
        """The tweets that may take a viewpoint's place."""
        tweets = self._tweets
        members = (tweets.viewpoints == viewpoint) & (tweets.grades > SPAM)
        if tweets.copies[members].sum() < MANY:
            members &= tweets.grades == WHOLE
        if is_largest and members.sum() >= MANY and not (members & self._is_open).any():
            self._is_open |= members & self._is_listed & ~np.isclose(self._likeness, 1)
        return np.asarray(members & self._is_open)

    def _fill(self, among: Bools, limit: int) -> None:
        """The last few words are left unused rather than given to a far worse tweet that fits."""
        while True:
            scores, room = self._scores() * (among & self._is_due()), limit - self._used.total()
            is_good = scores >= self._settings.least_filler * scores.max(initial=0)
            if not self._add_best(among & is_good & self._is_apt(room), room, scores):
                return

    def _is_due(self) -> Bools:
        """Which open tweets their accounts have room for."""
        words = self._spoken + np.minimum(self._tweets.lengths, self._longest)
        return np.asarray(self._is_open & ((self._spoken == 0) | (words <= self._quota)))

    def _is_apt(self, room: int) -> Bools:
        """Which tweets fit, or would be given as an excerpt in any summary."""
        lengths = self._tweets.lengths
        return np.asarray((lengths <= room) | ((lengths > self._longest) & (room >= PLACE)))

    def _add_best(self, among: Bools, room: int, scores: Floats) -> bool:
        """Prefer a whole tweet to a fragment, and one that fits to one that must be cut."""
        tweets = self._tweets
        rows = np.flatnonzero(among & self._is_due())
        if room <= 0 or not len(rows):
            return False
        order = np.lexsort((-scores[rows], ~self._is_apt(room)[rows], -tweets.grades[rows]))
        return any(self._add(at, min(room, self._longest[at])) for at in rows[order].tolist())

    def _add(self, at: int, room: int) -> bool:
        self._task.check_cancelled()
        tweets, ranking = self._tweets, self._ranking
        self._is_open[at] = False
        text, words, terms = None, int(tweets.lengths[at]), self._cover.terms_of_tweet(at)
        if words > room:
            text, words, terms = self._excerpt(at, room)
            # An earlier excerpt is too little of its post to have marked the post as a repeat.
            is_repeat = any(shown.text == text for shown in self._task.history)
            if words > room or (is_repeat and not self._is_flood[at]):
                return False
        scores = float(ranking.novelty[at]), float(ranking.coverage[at])
        gist = None if text else Gist(ranking.stems.of_tweet(at), self._retellings.meaning(at))
        self._picks[at] = Pick(int(tweets.rows[at]), words, *scores, text, gist)
        self._used[int(self._langs[at])] += words
        self._cover.add(terms)
        self._turns += tweets.viewpoints == tweets.viewpoints[at]
        self._spoken += words * (tweets.accounts == tweets.accounts[at])
        vectors = ranking.graph.vectors
        likeness = (vectors @ row_of(vectors, at))[: len(tweets.rows)]
        self._likeness = np.maximum(self._likeness, likeness)
        self._is_open &= likeness < self._settings.same_words
        self._is_open[self._retellings.of_row(at)] = False
        return True

    def _excerpt(self, at: int, room: int) -> Excerpt:
        task, code = self._task, LANGUAGES[self._langs[at]].code

        def read(texts: list[str]) -> Corpus:
            return analyse(pa.array(texts), task.names, pa.repeat(code, len(texts)), tagged=False)

        text = task.day.tweets["text"][self._tweets.rows[at]].as_py()
        return excerpt(text, room, self._cover, read)

    def _is_stray(self, lang: int) -> bool:
        """Whether it is a few posts among those of another language, and so is owed nothing."""
        is_largest = lang == next(iter(self._allowances))
        return not is_largest and int((self._task.day.corpus.lang == lang).sum()) < MANY

    def _is_readable(self, lang: int) -> Bools:
        """Fragments stand in only for a language that has nothing better."""
        grades = self._tweets.grades * (self._langs == lang)
        return np.asarray(grades >= max(grades.max(), WHOLE if self._is_stray(lang) else FRAGMENT))

    def _lacks(self, lang: int, is_readable: Bools) -> Shortfall | None:
        if self._used[lang]:
            is_thin = FRAGMENT in self._tweets.grades[is_readable]
            return Shortfall.ONLY_FRAGMENTS if is_thin else None
        if not is_readable.any():
            return Shortfall.ONLY_SPAM
        return Shortfall.NO_ROOM if (is_readable & self._is_open).any() else Shortfall.ONLY_REPEATS
