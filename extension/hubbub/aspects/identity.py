"""Giving an aspect the id and the name that it had in other periods."""

import hashlib
from collections.abc import Iterable, Sequence

import numpy as np

from hubbub.aspects.candidates import Candidates
from hubbub.aspects.ranking import Aspect
from hubbub.db.executor import Executor, Sql
from hubbub.tweets.entities import Entity
from hubbub_udfs.aspects import terms
from hubbub_udfs.aspects.kinds import TOPIC
from hubbub_udfs.text.languages import BY_CODE, Language

Key = tuple[int, frozenset[int]]
"""A language, and some of its terms."""
Known = tuple[str, int]
"""A name and its id."""

_STORED = Sql("""
    SELECT aspect, arg_min(aspect_id, period_start), arg_min(lang, period_start)
    FROM main.aspects WHERE entity = $entity
    GROUP BY aspect ORDER BY min(period_start), min(rank), aspect
""")


def new_id(name: str) -> int:
    """Made from the first name, so that no id is ever used again for something else. Its 48 bits
    survive a spreadsheet. The migration to format 2 does the same in SQL.
    """
    return int(hashlib.md5(name.encode(), usedforsecurity=False).hexdigest()[:12], 16)


def _keys(names: Sequence[tuple[str, Language]]) -> list[tuple[Key, Key]]:
    """What each name's inflections share, and what its synonyms share too."""
    langs = [language.number for _, language in names]
    texts = [name.removesuffix(f" ({language.code})") for name, language in names]
    found = zip(langs, terms.keys(texts, np.array(langs, np.uint8)), strict=True)
    return [((lang, own), (lang, idea)) for lang, (own, idea) in found]


class Names:
    """An entity's aspects so far: those that are stored, and those of this call."""

    def __init__(self, sql: Executor, entity: Entity) -> None:
        self._keys: dict[str, Key] = {}
        self._by_terms: dict[Key, Known] = {}
        self._by_ideas: dict[Key, Known] = {}
        if stored := sql.rows(_STORED, entity=entity.name):
            keys = _keys([(name, BY_CODE[lang]) for name, _, lang in stored])
            self._remember(zip(((name, number) for name, number, _ in stored), keys, strict=True))

    def identify(self, ranked: Sequence[Aspect], found: Candidates) -> list[Aspect]:
        """An aspect is a known one if it has that one's name among its phrases, in any inflection,
        or else a synonym of it that is no other candidate's. The analyst's names, and those of the
        paper's method, stay as they are. A name that another language has first takes its own
        language's code: banco (pt).
        """
        taken: set[int] = set()
        keys = iter(_keys([(text, each.part.language) for each in ranked for text in each.written]))
        own_keys = [[next(keys) for _ in aspect.written] for aspect in ranked]
        in_use = {key for own in own_keys for key, _ in own}
        candidates = {name for part in found.parts for name in part.names}
        owners = {name: lang for name, (lang, _) in self._keys.items()}
        identified, learnt = [], []
        for aspect, own in zip(ranked, own_keys, strict=True):
            head, idea = own[0]
            is_free = found.subject.preset.prior and aspect.phrase >= len(aspect.part.requests)
            # A topic's fragment is not that topic: a toll may be a road's.
            alike = [key for key, _ in own if aspect.kind != TOPIC or not key[1] < head[1]]
            known = [self._by_terms.get(key) for key in (alike if is_free else [head])]
            synonym = self._by_ideas.get(idea) if is_free and aspect.kind == TOPIC else None
            if synonym and synonym[0] not in candidates and self._keys[synonym[0]] not in in_use:
                known.append(synonym)
            language, plain = aspect.part.language, aspect.name
            if owners.setdefault(plain, language.number) != language.number:
                plain = f"{plain} ({language.code})"
            fresh = plain, new_id(plain)
            name, number = next((each for each in known if each and each[1] not in taken), fresh)
            taken.add(number)
            learnt.append(((name if is_free else plain, number), own[0]))
            identified.append(aspect._replace(name=name if is_free else plain, id=number))
        self._remember(learnt)
        return identified

    def _remember(self, aspects: Iterable[tuple[Known, tuple[Key, Key]]]) -> None:
        for known, (key, idea) in aspects:
            if known[0] not in self._keys:
                self._keys[known[0]] = key
                self._by_terms.setdefault(key, known)
                self._by_ideas.setdefault(idea, known)
