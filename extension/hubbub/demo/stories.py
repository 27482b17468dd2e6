"""What is planted in the generated stream, as read from ``stories.toml``."""

import tomllib
from dataclasses import dataclass
from datetime import datetime
from importlib.resources import files
from typing import Any


@dataclass(frozen=True)
class Telling:
    """A story in one language."""

    phrase: str
    daily: list[float]
    claims: list[str]
    details: list[str]


@dataclass(frozen=True)
class Story:
    """One talking point about one entity. It is steady unless it ``breaks`` at some time (UTC)."""

    entity: str
    mood: str
    breaks: datetime | None
    tellings: dict[str, Telling]

    @property
    def name(self) -> str:
        """The English phrase, or the Chinese one for a story told only in Chinese."""
        return next(iter(self.tellings.values())).phrase


def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads(files("hubbub.demo").joinpath(name).read_text(encoding="utf-8"))


def _story(entry: dict[str, Any]) -> Story:
    breaks = entry["breaks"].replace(tzinfo=None) if "breaks" in entry else None
    tellings = {lang: Telling(**entry[lang]) for lang in LANGUAGES if lang in entry}
    return Story(entry["entity"], entry["mood"], breaks, tellings)


LANGUAGES = ("en", "zh")
_PLANTED = read_toml("stories.toml")
ENTITIES: dict[str, dict[str, str]] = _PLANTED["entities"]
"""Each entity's name as it is written in each language."""
STORIES = tuple(_story(entry) for entry in _PLANTED["stories"])
