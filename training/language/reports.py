"""Plain reports in a language, so that bad news is as neutral in it as it is in English."""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pyarrow as pa

from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.text.languages import PIVOT, Language, join_words
from hubbub_udfs.text.sentiment import NEUTRAL
from hubbub_udfs.text.tokenizer import LINK_WORD
from hubbub_udfs.text.vocabulary import stem
from training.language.translations import translations
from training.language.words import listed
from training.sentiment import sources
from training.sentiment.sources import Example

RENDERED = 1_500
AMONG = 20_000  # of the commonest words
LEAST_WEIGHT = 0.3  # of a sense, for a word to stand for it
LINK = "http://example.com"


def reports(language: Language, data: Path) -> Iterator[Example]:
    """SIB-200's sentences, and English news of disasters that is rendered word by word."""
    for row in sources.rows(data / "labels", "subjects"):
        if (row["source"], row["split"], row["lang"]) == ("sib200", "train", language.code):
            yield Example(row["text"], language.code, "sib200", NEUTRAL)

    options, chance = _by_english_stem(language), random.Random(0)
    news = [e.text for e in sources.reports(data) if (e.source, e.lang) == ("reports", PIVOT.code)]
    corpus = analyse(pa.array(news), tagged=False)
    words = corpus.vocabulary.words
    of_word = [options.get(each, {word: 1}) for word, each in zip(words, stem(words), strict=True)]
    english = [row for row, lang in enumerate(corpus.lang) if lang == PIVOT.number]
    for text in chance.choices(english, k=RENDERED):
        own = (of_word[word] for word in corpus.words[slice(*corpus.offsets[text : text + 2])])
        drawn = (chance.choices([*each], [*each.values()])[0] for each in own)
        rendered = join_words([LINK if word == LINK_WORD else word for word in drawn])
        yield Example(rendered, language.code, "reports", NEUTRAL)


def _by_english_stem(language: Language) -> dict[str, dict[str, float]]:
    """The words that may stand for each, with their odds."""
    found, frequency = translations(language), listed(language)
    options: dict[str, dict[str, float]] = defaultdict(dict)
    for word in islice(filter(found.__contains__, frequency), AMONG):
        senses = found[word].english
        for each, weight in zip(stem([*map(str.lower, senses)]), senses.values(), strict=True):
            if weight >= LEAST_WEIGHT:
                options[each][word] = weight * frequency[word] ** 0.5
    return options
