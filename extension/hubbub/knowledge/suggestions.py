"""Suggesting an entity's names in a language where its keywords find next to nothing."""

from collections import Counter

from hubbub.knowledge import wikipedia
from hubbub.results.call import Call
from hubbub.results.explanations import definition
from hubbub.tweets.analysis import by_language, estimate_languages
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import Period
from hubbub_udfs.text.languages import Language
from hubbub_udfs.text.translations import translate_name

# A language's matches are next to none if the other's tweets match this many times as often.
LOPSIDED = 20
MIN_TWEETS_TO_MISS = 20
MAX_SUGGESTIONS = 3
# Each costs a search of the dictionary. In a long list, the shortest keywords are the main names.
MAX_NAMES_TRANSLATED = 4


def note_missing_language(call: Call, entity: Entity, period: Period, tweets: Counter[str]) -> None:
    """Names differ between scripts, so a source in one script needs no look at its languages."""
    counts = by_language(tweets)
    ample = max(counts, key=counts.__getitem__)
    scarce = [each for each in counts if each.is_spaced != ample.is_spaced]
    if not entity.is_plain or sum(map(counts.__getitem__, scarce)) * LOPSIDED >= counts[ample]:
        return
    if call.survey.fewest_in_a_script(period) < MIN_TWEETS_TO_MISS:
        return
    totals = estimate_languages(call.survey, period)
    for language in scarce:
        count, total = counts[language], totals[language]
        expected = total * min(1, counts[ample] / max(1, totals[ample]))
        if total >= MIN_TWEETS_TO_MISS and count * LOPSIDED < expected:
            suggested = _translations(call, entity, language) or [f"its {language.name} name"]
            call.notes.add(
                f"{entity.name!r} matches {f'only {count:,}' if count else 'none'} of about "
                f"{total:,} {language.name} tweets in {period.text}. To include them, try "
                f"{definition(entity, suggested)}.",
                about=entity.name,
            )


def _translations(call: Call, entity: Entity, language: Language) -> list[str]:
    """The entity's likely names in a language: from Wikipedia if imported, and the dictionary."""
    main = sorted(entity.names, key=lambda name: (name != entity.name, len(name)))
    names = [name for name in entity.names if name in main[:MAX_NAMES_TRANSLATED]]
    found = wikipedia.other_names(call.sql, entity.names, language.code)
    for name in names:
        found += translate_name(name.strip("@#$*"), language)
    return [name for name in dict.fromkeys(found) if name not in entity.names][:MAX_SUGGESTIONS]
