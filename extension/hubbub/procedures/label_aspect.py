"""`CALL label_aspect`: the analyst says that a phrase is an aspect, or is not."""

from hubbub.core.session import Session
from hubbub.entities import fold


def run(session: Session, entity: str, phrase: str, is_aspect: bool) -> list[dict[str, object]]:
    label = {"entity": fold(entity), "phrase": fold(phrase, "phrase"), "is_aspect": is_aspect}
    session.execute("aspects/label", **label)
    return [label]
