"""Saying why an entity has no tweets, and which of them an answer leaves out."""

from collections.abc import Sequence

from hubbub.core.executor import literal
from hubbub.core.session import Session
from hubbub.entities import Entity
from hubbub.errors import HubbubError
from hubbub.periods import Period, local_day, parse
from hubbub.prose import counted
from hubbub.tweets import source, survey
from hubbub.tweets.analysis import LANG_CODES
from hubbub.wikipedia import knowledge
from hubbub_udfs.text.corpus import Lang
from hubbub_udfs.text.translations import to_chinese, to_english

# A language's matches are next to none if the other's tweets match this many times as often.
LOPSIDED = 20
MIN_TWEETS_TO_MISS = 20
MAX_SUGGESTIONS = 3

LANG_NAMES = {Lang.EN: "English", Lang.ZH: "Chinese"}


def no_tweets_error(session: Session, entity: Entity, period: Period) -> HubbubError:
    source.select(session)
    first, last = session.rows("source/extent", **parse("all").bounds)[0]
    if first is None:
        return HubbubError("There are no tweets with a time yet. CALL import_tweets('file') first.")
    days = [local_day(moment, period.timezone) for moment in (first, last)]
    message = f"No tweets about {entity.name!r} in {period.text}. "
    message += f"The table covers {days[0]} to {days[1]}."
    if days[0] <= period.last_day and period.first_day <= days[1] and not entity.is_everything:
        message += f" Check the name, or give it keywords: {_definition(entity, ['another name'])}."
    days_asked = {"first_day": period.first_day, "last_day": period.last_day}
    with session.database.open(session.catalog) as committed:  # This call may have cleared them.
        has_results = committed.value("runs/any_stored", entity=entity.name, **days_asked)
    if has_results:
        drop = f"drop_results({literal(entity.name)}, {literal(period.text)})"
        message += f" Its earlier results stay until you CALL {drop}."
    return HubbubError(message)


def explain(session: Session, entity: Entity, period: Period, counts: Sequence[int]) -> None:
    """Note what an answer leaves out, given the number of the entity's tweets in each `Lang`."""
    if others := counts[Lang.OTHER]:
        session.note(
            f"Left out {counted(others, 'tweet')} in languages other than English and Chinese.",
            about=entity.name,
        )
    if period.text == "all" and (undated := session.value("source/undated")):
        session.note(
            f"Left out {counted(undated, 'row')} whose created_at is NULL.", about=entity.name
        )
    scarce, ample = sorted(LANG_CODES, key=lambda lang: counts[lang])
    if entity.is_everything or counts[scarce] * LOPSIDED > counts[ample]:
        return
    totals = survey.count_scripts(session, period)
    expected = totals[scarce] * min(1, counts[ample] / max(1, totals[ample]))
    if totals[scarce] >= MIN_TWEETS_TO_MISS and counts[scarce] * LOPSIDED < expected:
        suggested = _translations(session, entity, scarce) or [f"its {LANG_NAMES[scarce]} name"]
        matches = f"only {counts[scarce]:,}" if counts[scarce] else "none"
        session.note(
            f"{entity.name!r} matches {matches} of the {totals[scarce]:,} "
            f"{LANG_NAMES[scarce]} tweets in {period.text}. To include them, try "
            f"{_definition(entity, suggested)}.",
            about=entity.name,
        )


def _translations(session: Session, entity: Entity, lang: Lang) -> list[str]:
    """The entity's likely names in a language: from Wikipedia if imported, and the dictionary."""
    translate = to_english if lang == Lang.EN else to_chinese
    found = knowledge.other_names(session, entity.names, LANG_CODES[lang])
    found += [other for name in entity.names for other in translate(name.strip("@#$*"))]
    return [name for name in dict.fromkeys(found) if name not in entity.names][:MAX_SUGGESTIONS]


def _definition(entity: Entity, more: Sequence[str]) -> str:
    keywords = ", ".join(map(literal, (*entity.keywords, *more)))
    return f"CALL define_entity({literal(entity.name)}, [{keywords}])"
