"""`CALL merge_aspects`: the analyst says that several phrases are one aspect."""

import pyarrow as pa

from hubbub.core.arguments import within
from hubbub.core.session import Session
from hubbub.entities import MAX_KEYWORDS, fold


def run(session: Session, entity: str, phrases: list[str]) -> pa.Table:
    folded = list(dict.fromkeys(fold(phrase, "phrase") for phrase in phrases))
    within("The number of different phrases", len(folded), 2, MAX_KEYWORDS)
    return session.table("aspects/merge", entity=fold(entity), phrases=folded)
