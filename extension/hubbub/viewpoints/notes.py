"""Saying what a chain's answer leaves out, or why there is none."""

from hubbub.errors import HubbubError
from hubbub.knowledge import suggestions
from hubbub.results import explanations
from hubbub.tweets.analysis import by_language
from hubbub.viewpoints.chain import DEFAULTS, Chain
from hubbub_udfs.viewpoints.fit import capacity, room_for


def explain(chain: Chain) -> HubbubError | None:
    """Returns why there is no answer, if there is none."""
    call, entity, period = chain.call, chain.entity, chain.period
    tweets = chain.store.tweets(each for each in chain.named if each not in chain.pruned)
    if not tweets:
        return explanations.no_tweets_error(call, entity, period)
    if not (answered := chain.answered()):
        return explanations.language_error(entity, period, tweets)
    if chain.settings["method"] == "paper" and chain.wikipedia is None:
        call.notes.add(
            "Without Wikipedia, a tweet's entity is its most specific name or hashtag, and "
            "viewpoints are aligned through the dictionary instead of the paper's "
            "eqs. 3-6."
        )
    explanations.note_periods(chain.store, answered, f"No tweets about {entity.name!r}")
    largest, size = max(by_language(tweets).values()), chain.settings["viewpoints"]
    most = (capacity if chain.settings["method"] == "paper" else room_for)(largest, size)
    if most < size != DEFAULTS["viewpoints"] and chain.around(period)[0] is None:
        note = f"{largest:,} tweets support at most {most} viewpoints in one language."
        call.notes.add(note, about=entity.name)
    explanations.note_left_out(call, entity, period, tweets)
    suggestions.note_missing_language(call, entity, period, tweets)
    return None
