"""Saying why an entity has no tweets, and what an answer leaves out."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import TypeVar

from hubbub.db.executor import Sql, literal
from hubbub.errors import HubbubError, NoTweetsError
from hubbub.prose import SHOWN, counted, first_few, listed
from hubbub.results.call import Call
from hubbub.results.store import SEALS, Store
from hubbub.tweets import source
from hubbub.tweets.analysis import OTHER, UNREAD, Tweets, left_out
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import Period
from hubbub_udfs.text.languages import LANGUAGES

Answer = TypeVar("Answer")
NEARLY_ALL = 0.9

_ANY_STORED = Sql(f"""
    SELECT count(*) FROM {SEALS}
    WHERE entity = $entity AND period_start >= $period_start AND period_end <= $period_end
""")
_UNDATED = Sql("SELECT count(*) FROM hubbub_internal.source() WHERE hubbub_stamp IS NULL")


def no_tweets_error(call: Call, entity: Entity, period: Period) -> HubbubError:
    source.select(call.sql)
    try:
        table = call.survey.resolve("all", period.timezone)
    except NoTweetsError as error:
        return error
    message = f"No tweets about {entity.name!r} in {period.text}. "
    message += f"The table covers {table.first_day} to {table.last_day}."
    overlaps = table.first_day <= period.last_day and period.first_day <= table.last_day
    if overlaps and entity.is_plain:
        message += f" Check the name, or give it keywords: {definition(entity, ['another name'])}."
    with call.database.open(call.caller.catalog) as committed:  # This call may have sealed more.
        if committed.value(_ANY_STORED, entity=entity.name, **period.columns):
            drop = f"drop_results({literal(entity.name)}, {literal(period.text)})"
            message += f" Its earlier results stay until you CALL {drop}."
    return HubbubError(message)


def skip_failures(
    call: Call, answers: Mapping[Entity, Answer | HubbubError]
) -> dict[Entity, Answer]:
    """An entity without an answer fails a call only if all the others do too."""
    errors = {entity: each for entity, each in answers.items() if isinstance(each, HubbubError)}
    if len(errors) == len(answers):
        raise next(iter(errors.values()))
    for entity, error in errors.items():
        call.notes.add(f"Skipped {entity.name!r}. {error}", about=entity.name)
    return {entity: each for entity, each in answers.items() if not isinstance(each, HubbubError)}


def definition(entity: Entity, more: Sequence[str]) -> str:
    keywords = ", ".join(map(literal, (*entity.keywords, *more)))
    return f"CALL define_entity({literal(entity.name)}, [{keywords}])"


def note_left_out(call: Call, entity: Entity, period: Period, tweets: Counter[str]) -> None:
    for reason, count in left_out(tweets).items():
        call.notes.add(f"Left out {counted(count, 'tweet')} {reason}.", about=entity.name)
    if period.text == "all" and (undated := call.sql.value(_UNDATED)):
        call.notes.add(f"Left out {counted(undated, 'row')} whose created_at is NULL.")


def note_repeats(call: Call, entity: Entity, tweets: Tweets) -> None:
    if tweets.has_repeats:
        call.notes.add(
            f"The source lists some tweets about {entity.name!r} more than once, with the "
            "same id, time and text. Each counts once.",
            about=entity.name,
        )


def note_periods(store: Store, answered: Sequence[Period], lack: str) -> None:
    """Name the run's periods that have no answer, and those whose results outlive their tweets."""
    run, texts = store.run, {period.text for period in answered}
    whole, name = run.period, run.entity.name
    if missing := whole.size - len(texts):
        others = (unit.text for unit in whole.units() if unit.text not in texts)
        run.call.notes.add(
            f"{lack} in {missing:,} of the {whole.size:,} {whole.grain}s of {whole.text}: "
            f"{first_few(list(islice(others, SHOWN)), missing)}.",
            about=name,
        )
    if kept := sorted(store.filled() - texts):
        run.call.notes.add(
            f"The tweets about {name!r} in {first_few(kept)} are gone. The results stored for "
            "them stay until you CALL drop_results.",
            about=name,
        )


def is_all_foreign(tweets: Counter[str]) -> bool:
    """Whether nearly all of a census is left out for its language. A few posts of only tags or
    emoji pass for English in any stream.
    """
    foreign = sum(tweets[reason] for reason in UNREAD)
    return foreign >= NEARLY_ALL * tweets.total()


def language_error(entity: Entity, period: Period, tweets: Counter[str]) -> HubbubError:
    reasons = left_out(Counter({key: tweets[key] for key in UNREAD if tweets[key]}))
    count, total = sum(reasons.values()), tweets.total()
    advice = f" It reads {listed([each.name for each in LANGUAGES])}." * (OTHER in tweets)
    share = "All" if count == total else f"{count:,} of the"
    return HubbubError(
        f"{share} {total:,} tweets about {entity.name!r} in {period.text} are "
        f"{', or '.join(reasons)}.{advice} If that is wrong, check the source's lang column."
    )
