"""`CALL define_entity`: the keyword classifier."""

from hubbub import entities
from hubbub.core.arguments import within
from hubbub.core.session import Session
from hubbub.errors import HubbubError


def run(
    session: Session, name: str, keywords: list[str] | str, exclude: list[str] | str
) -> list[dict[str, object]]:
    entity = entities.fold(name)
    if entity == entities.EVERYTHING:
        raise HubbubError("'*' always means every tweet. Choose another name.")
    definition = {"entity": entity, "keywords": _folded(keywords), "exclude": _folded(exclude)}
    within("The number of keywords", len(definition["keywords"]), 1, entities.MAX_KEYWORDS)
    within("The number of exclusions", len(definition["exclude"]), 0, entities.MAX_KEYWORDS)
    session.execute("entities/define", **definition)
    return [dict(definition)]


def _folded(keywords: list[str] | str) -> list[str]:
    listed = [keywords] if isinstance(keywords, str) else keywords
    folded = sorted({entities.fold(keyword, "keyword") for keyword in listed})
    if any(not keyword.strip("* ") for keyword in folded):
        raise HubbubError("A keyword needs more than '*'. For every tweet, use the entity '*'.")
    return folded
