"""Suggesting an entity's names in a language where its keywords find next to nothing."""

from collections.abc import Sequence

from hubbub.knowledge import wikipedia
from hubbub.results.call import Call
from hubbub.results.explanations import definition
from hubbub.tweets.analysis import LANG_CODES
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import Period
from hubbub_udfs.text.corpus import Lang
from hubbub_udfs.text.translations import to_chinese, to_english

# A language's matches are next to none if the other's tweets match this many times as often.
LOPSIDED = 20
MIN_TWEETS_TO_MISS = 20
MAX_SUGGESTIONS = 3

LANG_NAMES = {Lang.EN: "English", Lang.ZH: "Chinese"}


def note_missing_language(
    call: Call, entity: Entity, period: Period, counts: Sequence[int]
) -> None:
    """Given the number of the entity's tweets in each `Lang`."""
    scarce, ample = sorted(LANG_CODES, key=lambda lang: counts[lang])
    if entity.is_everything or counts[scarce] * LOPSIDED > counts[ample]:
        return
    totals = call.survey.count_scripts(period)
    expected = totals[scarce] * min(1, counts[ample] / max(1, totals[ample]))
    if totals[scarce] >= MIN_TWEETS_TO_MISS and counts[scarce] * LOPSIDED < expected:
        suggested = _translations(call, entity, scarce) or [f"its {LANG_NAMES[scarce]} name"]
        matches = f"only {counts[scarce]:,}" if counts[scarce] else "none"
        call.notes.add(
            f"{entity.name!r} matches {matches} of the {totals[scarce]:,} "
            f"{LANG_NAMES[scarce]} tweets in {period.text}. To include them, try "
            f"{definition(entity, suggested)}.",
            about=entity.name,
        )


def _translations(call: Call, entity: Entity, lang: Lang) -> list[str]:
    """The entity's likely names in a language: from Wikipedia if imported, and the dictionary."""
    translate = to_english if lang == Lang.EN else to_chinese
    found = wikipedia.other_names(call.sql, entity.names, LANG_CODES[lang])
    found += [other for name in entity.names for other in translate(name.strip("@#$*"))]
    return [name for name in dict.fromkeys(found) if name not in entity.names][:MAX_SUGGESTIONS]
