"""`CALL forget_corrections`: take back labels and merges."""

from hubbub import entities
from hubbub.aspects import corrections
from hubbub.core.session import Session
from hubbub_udfs.aspects.terms import inflections_of


def run(session: Session, entity: str, phrase: str | None) -> list[dict[str, int]]:
    found, chosen = entities.look_up(session, entity), None
    if phrase is not None:
        stored = [text for each in corrections.stored(session, found) for text in each.phrases]
        folded = entities.fold(phrase, "phrase")
        chosen = [folded] if folded in stored else inflections_of(folded, stored, found.names)
    forgotten = session.value("aspects/forget", entity=found.name, phrases=chosen)
    if not forgotten:
        about = "" if phrase is None else f" of {phrase!r}"
        session.note(f"{found.name!r} has no correction{about}. See aspect_corrections.")
    return [{"forgotten": forgotten}]
