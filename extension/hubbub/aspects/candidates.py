"""An entity's candidate phrases in a period, with their three indicators."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pyarrow as pa

from hubbub.aspects import background
from hubbub.aspects.corrections import Correction, Request, as_requests
from hubbub.aspects.presets import Preset
from hubbub.aspects.subjects import LANG_CODES, Subject
from hubbub.db.executor import rule
from hubbub.errors import HubbubError
from hubbub.knowledge import wikipedia
from hubbub.results.call import Call
from hubbub.results.explanations import no_tweets_error
from hubbub.tweets.analysis import analysed
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import Period
from hubbub.tweets.scanner import release_memory
from hubbub_udfs.aspects.phrases import Phrases, Spelling, find_phrases
from hubbub_udfs.aspects.scoring import Columns
from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.lazy import lazy
from hubbub_udfs.mapping import Mapper
from hubbub_udfs.text.corpus import Lang

MIN_TWEETS = 10
# A candidate is in one of this many groups at least. Rarer ones never rank, but are most phrases.
RAREST_CANDIDATE = 10_000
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

    @lazy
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
    """A row for each candidate of each part, by `lang` and `phrase`, from the rules."""

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def columns(self) -> Columns:
        return {name: self.table[name].to_numpy() for name in self.table.column_names}

    def rows_of(self, part: Part) -> Ints:
        """The table's row for each of the part's phrases."""
        rows = np.flatnonzero(self.columns["lang"] == part.code)
        return np.asarray(rows[np.argsort(self.columns["phrase_id"][rows])])

    @lazy
    def merits(self) -> Floats:
        """All that each row's score owes to something other than the model."""
        merits = np.empty(len(self))
        for part in self.parts:
            rows = self.rows_of(part)
            columns = {name: column[rows] for name, column in self.columns.items()}
            merits[rows] = self.subject.preset.merit(part.phrases, columns)
        return merits


def measure(
    call: Call, subjects: Sequence[Subject], period: Period, for_results: bool = False
) -> list[Candidates]:
    """Each subject's candidates; none if it has too few tweets in the period.

    `for_results` also groups the period before, for trends, while threads are to spare.
    """
    call.progress.stage("Finding phrases")
    parts = _find_parts(call, subjects, period, for_results)
    release_memory(sum(len(part.rows) for own in parts.values() for part in own))
    wanted = [(subject, part) for subject in subjects for part in parts[subject]]
    counted = background.count_among_others(
        call, period, [(subject, part.lang, part.phrases) for subject, part in wanted]
    )
    call.progress.stage("Measuring phrases")
    tables: dict[Subject, list[pa.Table]] = {subject: [] for subject in subjects}
    each_stream, each_piece = _share_threads(call, subjects)

    def indicators(key: tuple[Subject, Part]) -> dict[str, Ints]:
        preset, phrases = key[0].preset, key[1].phrases
        burstiness = preset.burstiness(phrases, each_piece)
        return {"diversity": preset.diversity(phrases), "burstiness": burstiness}

    found = each_stream(indicators, wanted)
    for (subject, part), own, (others, total) in zip(wanted, found, counted, strict=True):
        measured = own | {"other_tweets": others}
        tables[subject].append(_indicators(call, subject, part, measured, total))
    release_memory(sum(len(part.rows) for _, part in wanted))
    return [
        Candidates(subject, period, parts[subject], pa.concat_tables(own or [pa.table({})]))
        for subject, own in tables.items()
    ]


def or_error(call: Call, found: Candidates, period: Period) -> Candidates | HubbubError:
    """The candidates, or why there are none."""
    if len(found):
        return found
    subject = found.subject
    tweets = len(subject.tweets.rows_in(period))
    return too_few_error(call, subject.entity, subject.preset, period, tweets)


def too_few_error(
    call: Call, entity: Entity, preset: Preset, period: Period, tweets: int
) -> HubbubError:
    if not tweets:
        return no_tweets_error(call, entity, period)
    left_out = "".join(f" {note}" for note in call.notes.about(entity.name))
    return HubbubError(
        f"Too few tweets about {entity.name!r} in {period.text}: {tweets:,}. "
        f"Aspects need {MIN_TWEETS} tweets at a time, and a noun phrase in "
        f"{preset.least_groups} of them that are not near-copies. "
        f"Try a longer period, a coarser grain or more keywords.{left_out}"
    )


def _find_parts(
    call: Call, subjects: Sequence[Subject], period: Period, for_results: bool
) -> dict[Subject, list[Part]]:
    """Entities and languages go side by side, and the rule that picks candidates runs here."""
    rows = {
        (subject, lang): own
        for subject in subjects
        if analysed(subject.census(period)) >= MIN_TWEETS
        for lang in LANG_CODES
        if len(own := subject.rows(period, lang))
    }
    periods = [period, period.previous()] if for_results else [period]
    call.scanner.workers.side_by_side(
        [partial(_look_up_words, subject) for subject in dict.fromkeys(key[0] for key in rows)]
        + [partial(subject.leaders, each, lang) for each in periods for subject, lang in rows]
    )
    made = call.scanner.workers.map(lambda key: key[0].stream(period, key[1]), rows)
    streams = dict(zip(rows, made, strict=True))
    for subject in subjects:
        subject.let_go(period)
    release_memory(sum(map(len, rows.values())))

    each_stream, each_piece = _share_threads(call, subjects)

    def find(subject: Subject, lang: Lang, merges: Sequence[Correction] = ()) -> Part:
        requests = as_requests([*subject.corrections, *merges], subject.terms)
        spellings = [request.spellings for request in requests]
        stream = streams[subject, lang]
        least = max(subject.preset.least_groups, int(stream.is_leader.sum()) // RAREST_CANDIDATE)
        phrases, present = find_phrases(stream, spellings, least, each_piece)
        return Part(lang, rows[subject, lang], phrases, [requests[i] for i in present.tolist()])

    parts: dict[Subject, list[Part]] = {subject: [] for subject in subjects}
    for (subject, lang), found in zip(rows, each_stream(lambda key: find(*key), rows), strict=True):
        part = _passing(call, subject, found)
        if merges := _synonyms(call, part):
            part = _passing(call, subject, find(subject, lang, merges))
        parts[subject] += [part] * bool(len(part.phrases))
    return parts


def _share_threads(call: Call, subjects: Sequence[Subject]) -> tuple[Mapper, Mapper]:
    """How to go through streams, and through a stream's pieces. Only one of the two has threads."""
    return (call.scanner.workers.map, map) if subjects[1:] else (map, call.scanner.workers.map)


def _look_up_words(subject: Subject) -> object:
    """Python's share of the work, which runs well beside compiled stages but not beside itself."""
    return subject.terms, subject.word_marks, subject.tweets.corpus.vocabulary.frequency


def _passing(call: Call, subject: Subject, part: Part) -> Part:
    facts = pa.table(part.phrases.columns())
    passed = call.sql.table(rule(subject.preset.candidate_rule), phrases=facts, lang=part.code)
    return replace(part, phrases=part.phrases.take(np.sort(passed["phrase_id"].to_numpy())))


def _synonyms(call: Call, part: Part) -> list[Correction]:
    commonest = np.argsort(-part.phrases.group_counts, kind="stable")[:SYNONYM_CANDIDATES]
    names = [part.names[i] for i in commonest.tolist() if i >= len(part.requests)]
    return [Correction(tuple(group)) for group in wikipedia.synonyms(call.sql, names)]


def _indicators(
    call: Call, subject: Subject, part: Part, measured: dict[str, Ints], total: int
) -> pa.Table:
    preset, phrases = subject.preset, part.phrases
    labels = [request.correction.is_aspect for request in part.requests]
    given = {
        "phrase": part.names,
        "correction": pa.array(labels + [None] * (len(phrases) - len(labels)), pa.bool_()),
    }
    return call.sql.table(
        rule("indicators", with_uniqueness=rule(preset.uniqueness_rule).text),
        phrases=pa.table(phrases.columns() | given | measured),
        lang=part.code,
        all_groups=int(phrases.stream.is_leader.sum()),
        all_words=phrases.stream.leader_words,
        all_other_tweets=total,
    )
