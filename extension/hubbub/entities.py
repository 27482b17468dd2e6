"""Entities: their names and keywords."""

import json
from dataclasses import dataclass

from hubbub.core.arguments import within
from hubbub.core.executor import Executor
from hubbub.errors import HubbubError
from hubbub_udfs.text.characters import fold_name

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

    @property
    def rule(self) -> str:
        """The keywords as `hubbub_matches` takes them."""
        return json.dumps([self.keywords, self.exclude], ensure_ascii=False)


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
    rows = executor.rows("entities/definition", entity=name)
    keywords, exclude = rows[0] if rows else ([name], [])
    return Entity(name, tuple(keywords), tuple(exclude))


def look_up_all(executor: Executor, names: str | list[str]) -> list[Entity]:
    listed = [names] if isinstance(names, str) else names
    within("The number of entities", len(listed), 1, MAX_ENTITIES)
    return list(dict.fromkeys(look_up(executor, name) for name in listed))
