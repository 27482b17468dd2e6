"""Short generated texts that teach the sentiment model everyday opinion words, and negation."""

import random
import tomllib
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from hubbub_udfs.text.corpus import Flag, analyse
from hubbub_udfs.text.lexicons import own_valences

NEGATIVE, NEUTRAL, POSITIVE = (True, False, False), (False, True, False), (False, False, True)
NOT_NEGATIVE = (False, True, True)
USES = 8
NEGATED_USES = 2


def generated_examples(language: str) -> Iterator[tuple[str, tuple[bool, bool, bool]]]:
    """Each text, and the classes it may belong to."""
    parts = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))[language]
    choose = random.Random(0).choice

    def sentence(modifiers: list[str], word: str) -> str:
        return str(parts["separator"].join((choose(parts["subjects"]), choose(modifiers), word)))

    for kind, plain, negated in (
        ("positive", POSITIVE, NEGATIVE),
        ("negative", NEGATIVE, NOT_NEGATIVE),
    ):
        for word in parts[kind].split():
            yield from ((sentence(parts["degrees"], word), plain) for _ in range(USES))
            if not word.startswith("不"):
                yield from (
                    (sentence(parts["negations"], word), negated) for _ in range(NEGATED_USES)
                )
    for word in parts["neutral"].split():
        yield from ((sentence([""], word), NEUTRAL) for _ in range(3 * USES))
    for emoji, valence in emoji_valences().items() if language == "en" else ():
        kind_of_emoji = POSITIVE if valence > 0 else NEGATIVE
        yield from ((sentence([""], emoji), kind_of_emoji) for _ in range(USES))


def emoji_valences() -> dict[str, float]:
    """The labelled English tweets are older than most emoji."""
    valences = own_valences()
    corpus = analyse(pa.array(list(valences)), tagged=False)
    first_flags = corpus.flags[corpus.offsets[:-1]].tolist()
    entries = zip(valences.items(), first_flags, strict=True)
    return dict(entry for entry, flags in entries if flags & Flag.EMOJI and "[" not in entry[0])
