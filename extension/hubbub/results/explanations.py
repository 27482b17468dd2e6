"""Saying why an entity has no tweets, and which of them an answer leaves out."""

from collections.abc import Sequence

from hubbub.db.executor import literal
from hubbub.errors import HubbubError, NoTweetsError
from hubbub.prose import counted
from hubbub.results.call import Call
from hubbub.tweets import source
from hubbub.tweets.analysis import Tweets
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import Period, local_day, parse
from hubbub_udfs.text.corpus import Lang


def no_tweets_error(call: Call, entity: Entity, period: Period) -> HubbubError:
    source.select(call.sql)
    first, last = call.sql.rows("source/extent", **parse("all").bounds)[0]
    if first is None:
        return NoTweetsError()
    days = [local_day(moment, period.timezone) for moment in (first, last)]
    message = f"No tweets about {entity.name!r} in {period.text}. "
    message += f"The table covers {days[0]} to {days[1]}."
    if days[0] <= period.last_day and period.first_day <= days[1] and not entity.is_everything:
        message += f" Check the name, or give it keywords: {definition(entity, ['another name'])}."
    days_asked = {"first_day": period.first_day, "last_day": period.last_day}
    with call.database.open(call.caller.catalog) as committed:  # This call may have cleared them.
        has_results = committed.value("results/any_stored", entity=entity.name, **days_asked)
    if has_results:
        drop = f"drop_results({literal(entity.name)}, {literal(period.text)})"
        message += f" Its earlier results stay until you CALL {drop}."
    return HubbubError(message)


def note_left_out(call: Call, entity: Entity, period: Period, counts: Sequence[int]) -> None:
    """Note what an answer leaves out, given the number of the entity's tweets in each `Lang`."""
    if others := counts[Lang.OTHER]:
        call.notes.add(
            f"Left out {counted(others, 'tweet')} in languages other than English and Chinese.",
            about=entity.name,
        )
    if period.text == "all" and (undated := call.sql.value("source/undated")):
        call.notes.add(
            f"Left out {counted(undated, 'row')} whose created_at is NULL.", about=entity.name
        )


def note_repeats(call: Call, entity: Entity, tweets: Tweets) -> None:
    if tweets.has_repeats:
        call.notes.add(
            f"The source lists some tweets about {entity.name!r} more than once, with the "
            "same id, time and text. Each counts once.",
            about=entity.name,
        )


def definition(entity: Entity, more: Sequence[str]) -> str:
    keywords = ", ".join(map(literal, (*entity.keywords, *more)))
    return f"CALL define_entity({literal(entity.name)}, [{keywords}])"
