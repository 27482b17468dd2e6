"""An entity's candidate phrases in a period, with their three indicators."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from hubbub.aspects import background
from hubbub.aspects.corrections import Correction, Request, as_requests
from hubbub.aspects.subjects import Subject
from hubbub.errors import HubbubError
from hubbub.executor import read_query, template
from hubbub.periods import Period
from hubbub.session import Session
from hubbub.tweets import LANG_CODES, no_tweets_error
from hubbub.wikipedia import knowledge
from hubbub_udfs.aspects.phrases import Phrases, Spelling, Stream, find_phrases
from hubbub_udfs.aspects.scoring import Columns
from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.corpus import Lang

MIN_TWEETS = 10
# Wikipedia is asked for synonyms among this many of the commonest candidates.
SYNONYM_CANDIDATES = 200


@dataclass(frozen=True, eq=False)
class Part:
    """The candidates in one language. The first few are the analyst's `requests`."""

    lang: Lang
    rows: Ints
    """The subject's tweets that make up the stream."""
    phrases: Phrases
    requests: list[Request]

    @property
    def code(self) -> str:
        return LANG_CODES[self.lang]

    @cached_property
    def names(self) -> list[str]:
        given = [request.correction.name(self.code) for request in self.requests]
        return given + self.phrases.texts[len(given) :]

    def spellings(self, phrase: int) -> Sequence[Spelling]:
        is_requested = phrase < len(self.requests)
        return self.requests[phrase].spellings if is_requested else [self.phrases.terms(phrase)]


@dataclass(frozen=True, eq=False)
class Candidates:
    subject: Subject
    period: Period
    parts: list[Part]
    table: pa.Table
    """A row for each candidate of each part, by `lang` and `phrase`; see `aspects/indicators`."""

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def columns(self) -> Columns:
        return {name: self.table[name].to_numpy() for name in self.table.column_names}


def measure(session: Session, subjects: Sequence[Subject], period: Period) -> list[Candidates]:
    """Each subject's candidates; none if it has too few tweets in the period."""
    session.stage("Finding phrases")
    parts = {subject: _find_parts(session, subject, period) for subject in subjects}
    wanted = [(subject, part) for subject in subjects for part in parts[subject]]
    counted = background.count_among_others(
        session, period, [(subject, part.lang, part.phrases) for subject, part in wanted]
    )
    session.stage("Measuring phrases")
    tables: dict[Subject, list[pa.Table]] = {subject: [] for subject in subjects}
    for (subject, part), (others, total) in zip(wanted, counted, strict=True):
        tables[subject].append(_indicators(session, subject, part, others, total))
    return [
        Candidates(subject, period, parts[subject], pa.concat_tables(found or [pa.table({})]))
        for subject, found in tables.items()
    ]


def require(session: Session, found: Candidates, period: Period) -> Candidates:
    """Refuse, with the reason, to go on without candidates."""
    if len(found):
        return found
    tweets = len(found.subject.tweets.rows_in(period))
    if not tweets:
        raise no_tweets_error(session, found.subject.entity, period)
    left_out = "".join(f" {note}" for note in session.notes)
    raise HubbubError(
        f"Too few tweets about {found.subject.entity.name!r} in {period.text}: {tweets:,}. "
        f"Aspects need {MIN_TWEETS} tweets at a time, and a noun phrase in "
        f"{found.subject.preset.least_groups} of them that are not near-copies. "
        f"Try a longer period, a coarser grain or more keywords.{left_out}"
    )


def _find_parts(session: Session, subject: Subject, period: Period) -> list[Part]:
    rows = {lang: subject.rows(period, lang) for lang in LANG_CODES}
    if sum(map(len, rows.values())) < MIN_TWEETS:
        return []
    parts = []
    for lang in (lang for lang in rows if len(rows[lang])):
        stream = subject.stream(rows[lang])
        part = _find_part(session, subject, stream, lang, rows[lang], subject.corrections)
        commonest = np.argsort(-part.phrases.group_counts, kind="stable")[:SYNONYM_CANDIDATES]
        names = [part.names[i] for i in commonest.tolist() if i >= len(part.requests)]
        if synonyms := knowledge.synonyms(session, names):
            merges = [*subject.corrections, *(Correction(tuple(group)) for group in synonyms)]
            part = _find_part(session, subject, stream, lang, rows[lang], merges)
        parts += [part] * bool(len(part.phrases))
    return parts


def _find_part(
    session: Session,
    subject: Subject,
    stream: Stream,
    lang: Lang,
    rows: Ints,
    corrections: Sequence[Correction],
) -> Part:
    requests = as_requests(corrections, subject.terms)
    spellings = [request.spellings for request in requests]
    phrases, present = find_phrases(stream, spellings, subject.preset.least_groups)
    part = Part(lang, rows, phrases, [requests[number] for number in present.tolist()])
    facts = pa.table(phrases.columns())
    passed = session.table(subject.preset.candidate_rule, phrases=facts, lang=part.code)
    return replace(part, phrases=phrases.take(np.sort(passed["phrase_id"].to_numpy())))


def _indicators(
    session: Session, subject: Subject, part: Part, others: Ints, total: int
) -> pa.Table:
    preset, phrases = subject.preset, part.phrases
    labels = [request.correction.is_aspect for request in part.requests]
    measured = {
        "phrase": part.names,
        "correction": pa.array(labels + [None] * (len(phrases) - len(labels)), pa.bool_()),
        "diversity": preset.diversity(phrases),
        "burstiness": preset.burstiness(phrases),
        "other_tweets": others,
    }
    return session.table(
        template("aspects/indicators", with_uniqueness=read_query(preset.uniqueness_rule)),
        phrases=pa.table(phrases.columns() | measured),
        lang=part.code,
        all_tweets=len(part.rows),
        all_groups=int(phrases.stream.is_leader.sum()),
        all_words=phrases.stream.leader_words,
        all_other_tweets=total,
    )
