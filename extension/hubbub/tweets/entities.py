"""Entities: their names and keywords."""

import json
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


def look_up(executor: Executor, name: str) -> Entity:
    """An entity's definition. An undefined name is its own only keyword."""
    name = fold(name)
    query = Sql("SELECT keywords, exclude FROM hubbub_internal.entities WHERE entity = $entity")
    rows = executor.rows(query, entity=name)
    keywords, exclude = rows[0] if rows else ([name], [])
    return Entity(name, tuple(keywords), tuple(exclude))


def look_up_all(executor: Executor, names: str | list[str]) -> list[Entity]:
    listed = [names] if isinstance(names, str) else names
    within("The number of entities", len(listed), 1, MAX_ENTITIES)
    return list(dict.fromkeys(look_up(executor, name) for name in listed))
