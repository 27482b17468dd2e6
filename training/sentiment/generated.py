"""Short generated texts that teach everyday judgements, negation, comparison and reports.

The labelled posts seldom judge a product or a service, deny a fault, or compare. opinions/ has a
grammar for each language, written by a language model for Hubbub. Its entries are parted by "|".
`agreeing` and `turning` may join two clauses of the same mood, and of different moods. In a
pattern, a word in braces is an entry of that list. {thing} and {name} are targets, and {rival} is
a target with the opposite mood.
"""

import random
import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from hubbub_udfs.text import lexicons
from hubbub_udfs.text.sentiment import LABELS, NEGATIVE, NEUTRAL, POSITIVE
from training.sentiment.sources import FOUNDERS, Example

SOURCE = "generated"
USES_OF_PATTERN, USES_OF_HARD = 80, 240
SLOT = re.compile(r"\{(\w+)(:target)?\}")


@cache
def grammars() -> dict[str, Any]:
    files = sorted(Path(__file__).with_name("opinions").glob("*.toml"))
    return {path.stem: tomllib.loads(path.read_text("utf-8")) for path in files}


def entries(listed: str) -> list[str]:
    return [entry.strip() for entry in listed.split("|")]


def generate(langs: Iterable[str]) -> Iterator[Example]:
    chance = random.Random(0)
    for lang in langs:
        grammar = grammars()[lang]
        for kind, patterns in grammar["patterns"].items():
            label = kind.removeprefix("hard_")
            mood, source = (
                (LABELS.index(label), SOURCE) if label in LABELS else (NEUTRAL, "reports")
            )
            for pattern in entries(patterns) * (USES_OF_PATTERN if kind == label else USES_OF_HARD):
                yield _fill(pattern, Example("", lang, source, mood), chance)
        # The labelled tweets are older than most emoji. Other languages share their vectors.
        for emoji, valence in lexicons.own_valences().items() if lang in FOUNDERS else ():
            if len(emoji) == 1 and not emoji.isalpha():
                for pattern in chance.sample(entries(grammar["patterns"]["neutral"]), 2):
                    mood = POSITIVE if valence > 0 else NEGATIVE
                    yield _fill(f"{pattern} {emoji}", Example("", lang, SOURCE, mood), chance)


def _fill(pattern: str, example: Example, chance: random.Random) -> Example:
    words, mood, done = grammars()[example.lang]["words"], example.mood, 0
    assert mood is not None
    for slot in SLOT.finditer(pattern):
        name, is_rival = slot[1].replace("rival", "name"), slot[1] == "rival"
        example.text += pattern[done : slot.start()]
        start, done = len(example.text), slot.end()
        example.text += chance.choice(entries(words[name]))
        if name in ("thing", "name") or slot[2]:
            example.targets.append(
                (start, len(example.text), POSITIVE - mood if is_rival else mood)
            )
        if is_rival:
            example.mood = None
    example.text += pattern[done:]
    return example
