"""Saying what a chain's answer leaves out, or why there is none."""

from collections.abc import Sequence

from hubbub.errors import HubbubError
from hubbub.knowledge import suggestions
from hubbub.prose import counted, first_few
from hubbub.results import explanations
from hubbub.results.call import Call
from hubbub.viewpoints.chain import DEFAULT_VIEWPOINTS, Chain
from hubbub_udfs.viewpoints.fit import capacity


def explain(call: Call, chain: Chain, lost_summaries: Sequence[str]) -> None:
    name, requested = chain.entity.name, chain.requested
    each = [chain.counts.get(period.text, [0, 0, 0]) for period in requested]
    counts = [sum(column) for column in zip(*each, strict=True)]
    analysed, others = max(counts[:2]), counts[2]
    if not analysed and not others:
        raise explanations.no_tweets_error(call, chain.entity, chain.period)
    if not analysed:
        raise HubbubError(
            f"All {others:,} tweets about {name!r} in {chain.period.text} are in "
            "languages other than English and Chinese. Check the source's lang column."
        )
    if chain.preset.caveat:
        call.notes.add(chain.preset.caveat)
    if empty := [period.text for period in requested if not chain.has_tweets(period)]:
        call.notes.add(
            f"No tweets about {name!r} in {len(empty):,} of the "
            f"{len(requested):,} {chain.grain}s: {first_few(empty)}."
        )
    most = capacity(analysed, chain.viewpoints)
    if chain.first_day == chain.period.first_day and most < chain.viewpoints != DEFAULT_VIEWPOINTS:
        call.notes.add(f"{analysed:,} tweets support at most {most} viewpoints in one language.")
    outdated = [text for text in lost_summaries if any(chain.counts.get(text, ()))]
    if outdated:
        call.notes.add(
            f"The viewpoints of {name!r} were out of date, or had other arguments, so the "
            f"summaries of {counted(len(outdated), chain.grain)} went with them: "
            f"{first_few(outdated)}. Call summarize_viewpoints to have them again."
        )
    if emptied := [text for text in lost_summaries if text not in outdated]:
        call.notes.add(
            f"The tweets about {name!r} in {first_few(emptied)} are gone, so their viewpoints and "
            "summaries were deleted."
        )
    explanations.note_left_out(call, chain.entity, chain.period, counts)
    suggestions.note_missing_language(call, chain.entity, chain.period, counts)
