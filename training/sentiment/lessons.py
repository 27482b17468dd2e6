"""Examples as the network reads them, varied afresh for each pass."""

import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.corpus import Corpus, Tag, Vocabulary, analyse
from hubbub_udfs.text.languages import PIVOT, Language
from hubbub_udfs.text.lexicons import table_keys
from hubbub_udfs.text.ragged import offsets_of
from hubbub_udfs.text.sentiment import NEUTRAL
from hubbub_udfs.text.sentiment.reading import SOMEONE, SPECIAL_STEPS, Words, read
from training.sentiment import generated
from training.sentiment.sources import FOUNDERS, Example

MAX_STEPS = 72
# How many of a source's texts are read in a pass, where that is not each of them once.
READINGS = {
    "mams": 4500,
    "semeval2014_reviews": 7000,
    "dong2014": 12500,
    "semeval2016_topics": 11000,
    "semeval2016_reviews": 2000,
    "sentiment_en": 12000,
    "sentiment_zh": 23000,
    "snownlp": 5000,
    "bdci2018_cars": 1500,
    "generated": 14000,
    "reports": 4000,
    "wikipedia": 3000,
    "sib200": 2800,
}
REPORTS = {"reports", "wikipedia", "sib200"}
# Their targets are mostly names, which procedures hide. Other targets are hidden now and then.
NAMED = {"dong2014", "semeval2016_topics"}
HIDDEN_NAMES, HIDDEN_OTHERS = 0.55, 0.15
# Without a target, a short text's mood is lent to one of its nouns, with this weight.
LENT_WEIGHT = 0.4
SHORT_STEPS = 24
ONE_SUBJECT = "airlines"  # whose texts lend their mood whatever their length
CLAUSE_STEPS = 20
# Texts made of two or three clauses, in each language and pass.
SPLICES = 4000
# The share of the texts that are also read with their words swapped for another language's.
TRANSLATED = 0.12
MOST_BALANCING = 3


class Target(NamedTuple):
    start: int
    end: int
    mood: int
    weight: float
    is_name: bool = False


class Lesson(NamedTuple):
    """A whole text's mood is a target that spans all its steps."""

    steps: list[int]
    targets: list[Target]
    lang: str
    source: str


class Reader:
    """Turns texts into steps that number the words of one vocabulary."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        keys = table_keys(vocabulary.hashes)
        self.words = {}
        for language, own in vocabulary.by_language():
            distinct, firsts = np.unique(keys[own], return_index=True)
            self.words[language] = Words(distinct, own[firsts, None])

    def read(self, corpus: Corpus) -> tuple[list[list[int]], Ints]:
        """Each text's steps, and where each token's start among all of them."""
        reading = read(corpus, lambda language: self.words.get(language, self.words[PIVOT]))
        numbers = np.append(np.arange(SPECIAL_STEPS), SPECIAL_STEPS + reading.vectors[:, 0])
        steps = numbers[reading.steps].tolist()
        texts = [steps[start:end] for start, end in itertools.pairwise(reading.offsets.tolist())]
        return texts, reading.token_offsets


def analysed(examples: list[Example], *, tagged: bool = True) -> Corpus:
    texts, langs = zip(*((each.text, each.lang) for each in examples), strict=True)
    return analyse(pa.array(texts), (), pa.array(langs), tagged=tagged)


def prepare(examples: list[Example], reader: Reader) -> list[Lesson]:
    corpus = analysed(examples)
    texts, token_offsets = reader.read(corpus)
    spans = iter(token_spans(examples, corpus).tolist())
    is_noun = np.isin(corpus.tags, [Tag.NOUN, Tag.PROPN]) & ~corpus.vocabulary.is_stop[corpus.words]
    chance = random.Random(0)
    lessons = []
    for example, steps, first, stop in zip(
        examples, texts, corpus.offsets[:-1], corpus.offsets[1:], strict=True
    ):
        places = (token_offsets[first : stop + 1] - token_offsets[first]).tolist()
        targets = []
        for _, _, mood in example.targets:
            start, end = (places[min(token, stop) - first] for token in next(spans))
            targets.append(Target(start, end, mood, 1, example.source in NAMED))
        if example.mood is not None:
            nouns = np.flatnonzero(is_noun[first:stop]).tolist()
            is_short = not targets and len(steps) <= SHORT_STEPS
            if nouns and (is_short or example.source == ONE_SUBJECT):
                noun = chance.choice(nouns)
                targets.append(Target(places[noun], places[noun + 1], example.mood, LENT_WEIGHT))
            targets.append(Target(0, len(steps), example.mood, 1))
        cut = (each._replace(end=min(each.end, MAX_STEPS)) for each in targets)
        if kept := [each for each in cut if each.start < each.end]:
            lessons.append(Lesson(steps[:MAX_STEPS], kept, example.lang, example.source))
    return _balanced(lessons)


def token_spans(examples: list[Example], corpus: Corpus) -> Ints:
    """The first token of each target, and the one after its last, by counting letters."""
    cuts = [
        (row, cut) for row, each in enumerate(examples) for own in each.targets for cut in own[:2]
    ]
    if not cuts:
        return np.zeros((0, 2), np.int64)
    before = analysed(
        [replace(examples[row], text=examples[row].text[:cut]) for row, cut in cuts], tagged=False
    )
    letters = np.diff(offsets_of(before.vocabulary.lengths[before.words])[before.offsets])
    places = offsets_of(corpus.vocabulary.lengths[corpus.words])
    starts, ends = (places[corpus.offsets[[row for row, _ in cuts]]] + letters).reshape(-1, 2).T
    spans = np.searchsorted(places, starts, "right") - 1, np.searchsorted(places, ends)
    return np.minimum(np.column_stack(spans), len(places) - 1)


def one_pass(
    lessons: list[Lesson], reader: Reader, counterparts: dict[str, Ints], chance: random.Random
) -> list[Lesson]:
    sources = defaultdict(list)
    for lesson in lessons:
        sources[lesson.source].append(lesson)
    chosen: list[Lesson] = []
    for source, own in sources.items():
        chance.shuffle(own)
        chosen += itertools.islice(itertools.cycle(own), READINGS.get(source, len(own)))
    for language in FOUNDERS.values():
        chosen += _splices(lessons, language, reader, SPLICES, chance)
    for lesson in chance.sample(chosen, int(TRANSLATED * len(chosen))):
        lang = chance.choice([code for code in counterparts if code != lesson.lang])
        chosen.append(lesson._replace(steps=counterparts[lang][lesson.steps].tolist(), lang=lang))
    return [_hide_targets(lesson, chance.random) for lesson in chosen]


def in_one_language(
    lessons: list[Lesson],
    language: Language,
    reader: Reader,
    most_generated: int,
    splices: int,
    chance: random.Random,
) -> list[Lesson]:
    """A pass over the labelled texts of one language, and some of its generated ones."""
    chosen = [each for each in lessons if each.source != generated.SOURCE]
    made = [each for each in lessons if each.source == generated.SOURCE]
    chosen += chance.sample(made, min(len(made), most_generated))
    chosen += _splices(lessons, language, reader, splices, chance)
    return [_hide_targets(lesson, chance.random) for lesson in chosen]


def _is_whole(target: Target, lesson: Lesson) -> bool:
    return target.end - target.start == len(lesson.steps)


def _balanced(lessons: list[Lesson]) -> list[Lesson]:
    """With weights by which the moods count about equally in each source."""

    def kind(lesson: Lesson, target: Target) -> tuple[str, str, bool]:
        return lesson.source, lesson.lang, _is_whole(target, lesson)

    counts: dict[tuple[str, str, bool], Counter[int]] = defaultdict(Counter)
    for lesson in lessons:
        for target in lesson.targets:
            counts[kind(lesson, target)][target.mood] += 1
    for lesson in lessons:
        for index, target in enumerate(lesson.targets):
            own = counts[kind(lesson, target)]
            factor = min(own.total() / len(own) / own[target.mood], MOST_BALANCING)
            # Fully balanced, the complaints would be too few in a stream like theirs.
            factor **= 0.5 if lesson.source == ONE_SUBJECT else 1
            lesson.targets[index] = target._replace(weight=target.weight * factor)
    return lessons


def _splices(
    lessons: list[Lesson], language: Language, reader: Reader, count: int, chance: random.Random
) -> Iterator[Lesson]:
    """Clauses joined into one text, in which each target keeps its own clause's mood."""
    clauses = [
        lesson
        for lesson in lessons
        if lesson.lang == language.code and lesson.source not in REPORTS
        if len(lesson.steps) <= CLAUSE_STEPS and len({each.mood for each in lesson.targets}) == 1
    ]
    grammar = generated.grammars()[language.code]
    joints = (pa.array(generated.entries(grammar[kind])) for kind in ("agreeing", "turning"))
    agreeing, turning = (
        reader.read(analyse(each, (), language, tagged=False))[0] for each in joints
    )
    for _ in range(count):
        steps: list[int] = []
        targets, moods = [], []
        for clause in chance.sample(clauses, chance.choice((2, 2, 3))):
            moods.append(clause.targets[0].mood)
            if steps:
                turns = {*moods[-2:], NEUTRAL} == {0, 1, 2}
                steps += chance.choice(turning if turns else agreeing)
            targets += [
                each._replace(start=each.start + len(steps), end=each.end + len(steps))
                for each in clause.targets
                if not _is_whole(each, clause)
            ]
            steps += clause.steps
        if len(opinions := set(moods) - {NEUTRAL}) == 1:
            targets.append(Target(0, len(steps), opinions.pop(), LENT_WEIGHT))
        if targets:
            yield Lesson(steps, targets, clauses[0].lang, "splices")


def _hide_targets(lesson: Lesson, draw: Callable[[], float]) -> Lesson:
    steps = lesson.steps.copy()
    for target in lesson.targets:
        share = HIDDEN_NAMES if target.is_name else HIDDEN_OTHERS
        if not _is_whole(target, lesson) and draw() < share:
            steps[target.start : target.end] = [SOMEONE] * (target.end - target.start)
    return lesson._replace(steps=steps)
