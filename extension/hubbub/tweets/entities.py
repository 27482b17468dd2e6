"""Entities: sets of tweets, chosen by keywords, a query, a filter, examples or a parent."""

import hashlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from hubbub.arguments import within
from hubbub.db.executor import Executor, Sql, literal
from hubbub.errors import HubbubError
from hubbub_udfs.compiled import Bools, Floats
from hubbub_udfs.text import queries
from hubbub_udfs.text.folding import Texts, fold_name
from hubbub_udfs.text.matching import match

EVERYTHING = "*"
MAX_ENTITIES = 1_000
MAX_KEYWORDS = 1_000
MAX_KEYWORD_LENGTH = 200
MAX_PARENTS = 20
# Operators as search engines and listening tools have them, and a phrase in quotation marks.
BOOLEAN = re.compile(
    r"""[\s)"](AND|OR|NOT|NEAR/\d+\w?)[\s("]|^\s*NOT\s|\S\s*(\||&&)\s*\S|\s-["(#@]?[^\W\d]"""
    r"""|^\s*["“].+["”]\s*$"""
)


@dataclass(frozen=True)
class Entity:
    """A tweet is about it if it meets all that is given here."""

    name: str
    keywords: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    query: str | None = None
    filter: str | None = None
    """SQL that `user_sql.condition` has checked."""
    filter_columns: tuple[str, ...] = ()
    topic: bytes | None = None
    threshold: float | None = None
    parent: "Entity | None" = None

    @property
    def is_everything(self) -> bool:
        return self.name == EVERYTHING

    @property
    def is_plain(self) -> bool:
        """Whether keywords alone define it."""
        return bool(self.keywords) and self == Entity(self.name, self.keywords, self.exclude)

    def lineage(self) -> Iterator["Entity"]:
        """Its ancestors from the widest down, and then itself."""
        yield from self.parent.lineage() if self.parent else ()
        yield self

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Everything that it and its parents are called, none of which is news about it.

        The name of a segment or topic is only a label.
        """
        own = (*self.keywords, *(queries.parse(self.query).terms() if self.query else ()))
        inherited = self.parent.names if self.parent else ()
        return tuple(dict.fromkeys((*own, *[self.name] * bool(own), *inherited)))

    @property
    def needed_words(self) -> tuple[str, ...]:
        """Keywords of which each of its tweets holds one, if there are such."""
        query = queries.parse(self.query) if self.query else None
        terms = tuple(query.terms()) if query and query.needs_a_term() else ()
        return self.keywords or terms or (self.parent.needed_words if self.parent else ())

    @cached_property
    def condition(self) -> str | None:
        """Its own filter and its parents', which the source's SQL evaluates."""
        return " AND ".join(f"({each.filter})" for each in self.lineage() if each.filter) or None

    @property
    def condition_columns(self) -> set[str]:
        return {column for each in self.lineage() for column in each.filter_columns}

    def selects(self, texts: Texts) -> Bools:
        """Which texts are about it, if they pass its `condition`: the one rule, for procedures and
        for `entity_tweets`. Each test reads only the texts that those before it have kept.
        """
        rows = np.arange(len(texts))
        for each in self.lineage():
            for test in each._tests() if len(rows) else ():
                rows = rows[test(texts if len(rows) == len(texts) else texts.take(rows))]
        return np.bincount(rows, minlength=len(texts)) > 0

    def rows_of(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        """Its rows of a batch that has `text`, and the column for its `condition`."""
        if self.condition:
            batch = batch.filter(batch[column_for("filter", self.condition)])
        return batch if self.is_everything else batch.filter(self.selects(batch["text"]))

    def relevance(self, texts: Texts) -> Floats:
        """How likely each text is to mean what the examples of its nearest topic mean."""
        from hubbub_udfs.meaning.topics import Topic

        *_, topic = (each.topic for each in self.lineage() if each.topic)
        return Topic.from_bytes(topic).relevance(texts)

    def _tests(self) -> Iterator[Callable[[Texts], Bools]]:
        if self.keywords:
            yield lambda texts: match(texts, self.keywords, self.exclude)
        elif self.exclude:
            yield lambda texts: ~match(texts, self.exclude)
        if query := self.query:
            yield lambda texts: queries.matches(texts, queries.parse(query))
        if threshold := self.threshold:
            yield lambda texts: self.relevance(texts) >= threshold


def column_for(kind: str, text: str) -> str:
    """The name of the source's column for a condition, or for the hash of one of its columns."""
    return f"hubbub_{kind}_{hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()[:16]}"


def fold(text: str, what: str = "entity", *, simplified: bool = True) -> str:
    """A name, keyword or phrase as it is stored: lower-case, trimmed and in Simplified script."""
    folded = fold_name(text, simplified=simplified)
    if not folded:
        raise HubbubError(f"The {what} is empty. Give a name, as in 'hyundai'.")
    if len(folded) > MAX_KEYWORD_LENGTH:
        raise HubbubError(f"The {what} is longer than {MAX_KEYWORD_LENGTH} characters, the limit.")
    return folded


def keyword(text: str) -> str:
    """A keyword as it is stored. A query in its place would silently match nothing."""
    folded = fold(text, "keyword")
    if BOOLEAN.search(text):
        raise HubbubError(
            f"The keyword {text!r} looks like a Boolean query, but keywords are plain text. Pass "
            f"it as one: CALL define_entity('name', query := {literal(text)}). If AND, OR or NOT "
            "is part of a name, type it in small letters."
        )
    if not folded.strip("* "):
        raise HubbubError("A keyword needs more than '*'. For every tweet, use the entity '*'.")
    return folded


def look_up(executor: Executor, text: str, children: tuple[str, ...] = ()) -> Entity:
    """An entity's definition. An undefined name is its own only keyword."""
    name = fold(text)
    if name in children:
        circle = " within ".join(map(repr, (*children, name)))
        raise HubbubError(f"An entity cannot lie within itself: {circle}.")
    within("The number of entities that lie within one another", len(children), 0, MAX_PARENTS)
    query = Sql("SELECT e FROM hubbub_internal.entities AS e WHERE entity = $entity")
    if (row := executor.value(query, entity=name)) is None:
        return Entity(name, () if name == EVERYTHING else (keyword(text),))
    # A read-only database of format 1 has only the first of these.
    lists = ("keywords", "exclude", "filter_columns")
    own: dict[str, Any] = {key: tuple(row.get(key) or ()) for key in lists}
    own |= {key: row.get(key) for key in ("query", "filter", "topic", "threshold")}
    parent = look_up(executor, row["parent"], (*children, name)) if row.get("parent") else None
    return Entity(name, **own, parent=parent)


def look_up_all(executor: Executor, names: str | list[str]) -> list[Entity]:
    listed = [names] if isinstance(names, str) else names
    within("The number of entities", len(listed), 1, MAX_ENTITIES)
    return list(dict.fromkeys(look_up(executor, name) for name in listed))


def filtered(executor: Executor) -> list[Entity]:
    """Every entity that has a filter of its own, with nothing but its filters."""
    query = Sql("SELECT COLUMNS('^(entity|parent|filter.*)$') FROM hubbub_internal.entities")
    rows = {row["entity"]: row for row in executor.table(query).to_pylist()}

    def entity(name: str | None) -> Entity | None:
        if (row := rows.get(name)) is None:
            return None
        own = {"filter": row["filter"], "filter_columns": tuple(row["filter_columns"] or ())}
        return Entity(row["entity"], **own, parent=entity(row["parent"]))

    return [found for name, row in rows.items() if row.get("filter") and (found := entity(name))]
