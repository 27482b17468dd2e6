"""`CALL forget_corrections`: take back labels and merges."""

from hubbub.entities import fold
from hubbub.session import Session


def run(session: Session, entity: str, phrase: str | None) -> list[dict[str, int]]:
    chosen = None if phrase is None else fold(phrase, "phrase")
    return [{"forgotten": session.value("aspects/forget", entity=fold(entity), phrase=chosen)}]
