"""An entity's candidate phrases in a period, with their three indicators."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from hubbub.aspects import background, subjects
from hubbub.aspects.corrections import Correction, Request, as_requests
from hubbub.aspects.presets import Preset
from hubbub.aspects.subjects import MIN_TWEETS, LanguageTweets, Subject
from hubbub.db.executor import Sql
from hubbub.errors import HubbubError
from hubbub.knowledge import suggestions, wikipedia
from hubbub.results import explanations
from hubbub.results.call import Call
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import Period
from hubbub_udfs.aspects.phrases import Phrases, find_phrases
from hubbub_udfs.aspects.scoring import INDICATORS, evidence
from hubbub_udfs.compiled import Bools, Floats
from hubbub_udfs.lazy import lazy
from hubbub_udfs.mapping import Mapper
from hubbub_udfs.text.glosses import Usage
from hubbub_udfs.text.languages import Language

# A candidate is in one of this many groups at least. Rarer ones never rank, but are most phrases.
RAREST_CANDIDATE = 3_000
# Wikipedia is asked for synonyms among this many of the commonest candidates.
SYNONYM_CANDIDATES = 200

# The rules are the macros of sql/macros/aspect_rules.sql.
_IS_CANDIDATE = Sql("SELECT main.is_candidate(p) AS passes FROM counts ORDER BY place")
_INDICATORS = Sql("""
    SELECT main.candidate_uniqueness(p) AS uniqueness, hubbub_internal.offline_label(p) AS label,
        p.wordings / greatest(p.wordings, hubbub_internal.uses_elsewhere(p)) AS own_rate
    FROM counts ORDER BY place
""")


@dataclass(frozen=True, eq=False)
class Part:
    """The phrases in one language. The first few are the analyst's `requests`."""

    tweets: LanguageTweets
    phrases: Phrases
    requests: list[Request]
    table: pa.Table = None
    """Once they are measured, a row for each."""
    features: Floats = field(default_factory=lambda: np.zeros(0))
    """And what the model reads: the indicators, and then any other evidence."""

    @property
    def language(self) -> Language:
        return self.phrases.stream.language

    @lazy
    def usage(self) -> Usage:
        return Usage.of(self.phrases.stream.corpus)

    @lazy
    def names(self) -> list[str]:
        given = [request.correction.name(self.language) for request in self.requests]
        return given + self.phrases.texts[len(given) :]


@dataclass(frozen=True, eq=False)
class Candidates:
    """Its table, columns and features are those of its parts, end to end."""

    subject: Subject
    parts: list[Part]

    def __len__(self) -> int:
        return sum(len(part.phrases) for part in self.parts)

    @lazy
    def table(self) -> pa.Table:
        return pa.concat_tables(part.table for part in self.parts)

    @lazy
    def columns(self) -> dict[str, np.ndarray]:
        return {name: self.table[name].to_numpy() for name in self.table.column_names}

    @lazy
    def features(self) -> Floats:
        return np.concatenate([part.features for part in self.parts])


def measure(
    call: Call, fetched: Sequence[Subject], with_background: bool = True
) -> list[Candidates]:
    """The candidates of some subjects in one period."""
    each_stream, each_piece = call.scanner.workers.nested(len(fetched))
    streams = [(subject, tweets) for subject in fetched for tweets in subject.languages]
    found = each_stream(lambda pair: _find(*pair, each_piece), streams)
    passed = [
        (subject, _candidates(call, subject, part, each_piece))
        for (subject, _), part in zip(streams, found, strict=True)
    ]
    passed = list(each_stream(lambda pair: _merged(*pair), [p for p in passed if p[1].phrases]))
    passed = [(subject, part) for subject, part in passed if part.phrases]
    wanted = [(subject, part.phrases) for subject, part in passed]
    elsewhere = (
        background.count_among_others(call, wanted) if with_background else background.none(wanted)
    )

    call.progress.stage("Measuring phrases")
    parts: dict[Subject, list[Part]] = {subject: [] for subject in fetched}
    tables = each_stream(lambda pair: _measured(*pair, each_piece), passed)
    for (subject, part), table, (others, total) in zip(passed, tables, elsewhere, strict=True):
        table = _with(table, other_tweets=others, all_other_tweets=total)
        ruled = _run(call, _INDICATORS, table)
        table = _with(table, uniqueness=ruled["uniqueness"], label=ruled["label"])
        features = [table[name].to_numpy() for name in INDICATORS]
        if subject.preset.prior:
            features.append(evidence(part.phrases, ruled["own_rate"].to_numpy()))
        parts[subject].append(replace(part, table=table, features=np.column_stack(features)))
    return [Candidates(subject, own) for subject, own in parts.items()]


def of_period(
    call: Call, entities: Sequence[Entity], preset: Preset, period: Period
) -> list[Candidates]:
    """For a call that stores no aspects. An entity without candidates is skipped, or refused."""
    (fetched,) = subjects.fetch(call, {period: entities}, preset, with_before=False)
    answers: dict[Entity, Candidates | HubbubError] = {}
    for found in measure(call, fetched):
        entity, census = found.subject.entity, found.subject.census
        explanations.note_left_out(call, entity, period, census)
        suggestions.note_missing_language(call, entity, period, census)
        answers[entity] = found or too_few_error(call, entity, preset, period, census)
    return list(explanations.skip_failures(call, answers).values())


def rejected(call: Call, subject: Subject, tweets: LanguageTweets) -> pa.Table:
    """The counts of the phrases that are no candidates."""
    part = _find(subject, tweets, call.scanner.workers.map)
    return _named_counts(subject, part).filter(~_passes(call, subject, part))


def too_few_error(
    call: Call, entity: Entity, preset: Preset, period: Period, census: Counter[str]
) -> HubbubError:
    if not (tweets := census.total()):
        return explanations.no_tweets_error(call, entity, period)
    if explanations.is_all_foreign(census):
        return explanations.language_error(entity, period, census)
    left_out = "".join(f" {note}" for note in call.notes.about(entity.name))
    return HubbubError(
        f"Too few tweets about {entity.name!r} in {period.text}: {tweets:,}. "
        f"Aspects need {MIN_TWEETS} tweets at a time, and a noun phrase in "
        f"{preset.least_groups} of them that are not near-copies. "
        f"Try a longer period, a coarser grain or more keywords.{left_out}"
    )


def _find(
    subject: Subject, tweets: LanguageTweets, each: Mapper, merges: Sequence[Correction] = ()
) -> Part:
    requests = as_requests([*subject.corrections, *merges], subject.terms, tweets.stream.language)
    least = max(subject.preset.least_groups, int(tweets.stream.is_leader.sum()) // RAREST_CANDIDATE)
    phrases, present = find_phrases(tweets.stream, [own.spellings for own in requests], least, each)
    return Part(tweets, phrases, [requests[i] for i in present.tolist()])


def _candidates(call: Call, subject: Subject, part: Part, each: Mapper) -> Part:
    """The phrases that pass the rule. Wikipedia's synonyms among them are found again, as one."""

    def passing(part: Part) -> Part:
        return replace(
            part, phrases=part.phrases.take(np.flatnonzero(_passes(call, subject, part)))
        )

    part = passing(part)
    commonest = np.argsort(-part.phrases.group_counts, kind="stable")[:SYNONYM_CANDIDATES]
    names = [part.names[i] for i in commonest.tolist() if i >= len(part.requests)]
    merges = [Correction(tuple(group)) for group in wikipedia.synonyms(call.sql, names)]
    return passing(_find(subject, part.tweets, each, merges)) if merges else part


def _merged(subject: Subject, part: Part) -> tuple[Subject, Part]:
    apart = [phrase for phrase, own in enumerate(part.requests) if own.correction.is_apart]
    merged = subject.preset.merge(replace(part.phrases, apart=apart), subject.meaning)
    return subject, replace(part, phrases=merged)


def _passes(call: Call, subject: Subject, part: Part) -> Bools:
    return np.asarray(_run(call, _IS_CANDIDATE, _counts(subject, part))["passes"].to_numpy(), bool)


def _measured(subject: Subject, part: Part, each: Mapper) -> pa.Table:
    preset, phrases = subject.preset, part.phrases
    diversity, burstiness = preset.diversity(phrases), preset.burstiness(phrases, each)
    return _with(_named_counts(subject, part), diversity=diversity, burstiness=burstiness)


def _counts(subject: Subject, part: Part) -> pa.Table:
    return _with(
        pa.table(part.phrases.columns()),
        method=subject.preset.rules,
        verbs_are_nouns=part.language.verbs_are_nouns,
        is_spaced=part.language.is_spaced,
    )


def _named_counts(subject: Subject, part: Part) -> pa.Table:
    labels, stream = (
        [request.correction.is_aspect for request in part.requests],
        part.phrases.stream,
    )
    return _with(
        _counts(subject, part),
        phrase=pa.array(part.names, pa.string()),
        correction=pa.array(labels + [None] * (len(part.phrases) - len(labels)), pa.bool_()),
        lang=part.language.code,
        all_wordings=int(stream.is_leader.sum()),
        all_words=stream.leader_words,
    )


def _run(call: Call, rule: Sql, counts: pa.Table) -> pa.Table:
    """As one struct, since DuckDB would pack a whole row anew for each field that a macro reads."""
    fields = [column.combine_chunks() for column in counts.columns]
    phrases = pa.StructArray.from_arrays(fields, counts.column_names)
    rows = pa.table({"p": phrases, "place": np.arange(len(counts))})
    return call.sql.table(rule, counts=rows)


def _with(table: pa.Table, **columns: object) -> pa.Table:
    """With more columns. A single value fills its column."""
    filled = {
        n: pa.repeat(v, len(table)) if isinstance(v, str | int) else v for n, v in columns.items()
    }
    return pa.table(dict(zip(table.column_names, table.columns, strict=True)) | filled)
