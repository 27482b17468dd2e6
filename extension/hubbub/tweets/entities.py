"""Entities: their names and keywords."""

import json
import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from hubbub.arguments import within
from hubbub.db.executor import Executor, Sql
from hubbub.errors import HubbubError
from hubbub_udfs.compiled import Bools
from hubbub_udfs.text.folding import fold_name

EVERYTHING = "*"
MAX_ENTITIES = 1_000
MAX_KEYWORDS = 1_000
MAX_KEYWORD_LENGTH = 200
# Operators as search engines and listening tools have them, and a phrase in quotation marks.
BOOLEAN = re.compile(
    r"""[\s)"](AND|OR|NOT|NEAR/\d+\w?)[\s("]|^\s*NOT\s|\S\s*(\||&&)\s*\S|\s-["(#@]?[^\W\d]"""
    r"""|^\s*["“].+["”]\s*$"""
)


@dataclass(frozen=True)
class Entity:
    name: str
    keywords: tuple[str, ...]
    exclude: tuple[str, ...] = ()

    @property
    def is_everything(self) -> bool:
        return self.name == EVERYTHING

    @property
    def names(self) -> tuple[str, ...]:
        """Everything the entity is called, none of which is news about it."""
        return () if self.is_everything else tuple(dict.fromkeys((*self.keywords, self.name)))

    def selects(self, texts: pa.Array | pa.ChunkedArray) -> Bools:
        """Which texts are about the entity: the one rule, for procedures and `entity_tweets`."""
        from hubbub_udfs.text.matching import match

        if self.is_everything:
            return np.ones(len(texts), np.bool_)
        return match(texts, self.keywords, self.exclude)

    @staticmethod
    def from_rule(rule: str | None) -> "Entity":
        keywords, exclude = json.loads(rule) if rule else ((), ())
        return Entity("" if rule else EVERYTHING, tuple(keywords), tuple(exclude))

    @property
    def rule(self) -> str | None:
        """The definition as it travels through SQL to `hubbub_matches`."""
        return None if self.is_everything else json.dumps([self.keywords, self.exclude])


def fold(text: str, what: str = "entity") -> str:
    """A name, keyword or phrase as it is stored: lower-case, trimmed and in Simplified script."""
    folded = fold_name(text)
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
            f"The keyword {text!r} looks like a Boolean query, but keywords are plain text. List "
            "the alternatives, without quotation marks, and what to leave out: CALL define_entity("
            "'apple', ['apple', 'iphone'], exclude := ['apple pie']). If AND, OR or NOT is part of "
            "a name, type it in small letters."
        )
    if not folded.strip("* "):
        raise HubbubError("A keyword needs more than '*'. For every tweet, use the entity '*'.")
    return folded


def look_up(executor: Executor, name: str) -> Entity:
    """An entity's definition. An undefined name is its own only keyword."""
    entity = fold(name)
    query = Sql("SELECT keywords, exclude FROM hubbub_internal.entities WHERE entity = $entity")
    rows = executor.rows(query, entity=entity)
    keywords, exclude = (
        rows[0] if rows else ([entity if entity == EVERYTHING else keyword(name)], [])
    )
    return Entity(entity, tuple(keywords), tuple(exclude))


def look_up_all(executor: Executor, names: str | list[str]) -> list[Entity]:
    listed = [names] if isinstance(names, str) else names
    within("The number of entities", len(listed), 1, MAX_ENTITIES)
    return list(dict.fromkeys(look_up(executor, name) for name in listed))
