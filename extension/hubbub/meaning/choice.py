"""`CALL use_encoder`, and the `Meaning` that follows from it."""

from collections.abc import Callable
from pathlib import Path

from hubbub.db.database import Database
from hubbub.db.executor import Executor, Sql
from hubbub.errors import HubbubError
from hubbub.meaning.encoder import Encoder, check_access, encode_afresh
from hubbub.results.call import Call
from hubbub_udfs.meaning import Meaning
from hubbub_udfs.meaning.encoded import Encoded
from hubbub_udfs.meaning.shipped import SHIPPED

PROBE = "Is this still the model that it was?"
SAME_MODEL = 0.999  # the cosine of two embeddings of the probe; rounding alone leaves more


def use_encoder(call: Call, model: str | None) -> list[dict[str, object]]:
    call.sql.require_writable()
    call.sql.execute(Sql("DELETE FROM hubbub_internal.encoder"))
    if model is None:
        return [{"model": None, "dimensions": SHIPPED.of_phrases([]).shape[1]}]
    check_access(call.sql)
    if not model.strip():
        raise HubbubError("Name a model, as in CALL use_encoder('all-MiniLM-L6-v2'), or pass NULL.")
    if (folder := Path(model).expanduser()).is_dir():
        model = str(folder.resolve())
    call.progress.stage("Loading the encoder")
    now = encode_afresh(model, PROBE)
    (kept,) = Encoder(call.database, call.caller.catalog, model, lambda: None)([PROBE])
    if kept.shape != now.shape or kept @ now < SAME_MODEL:
        forget = Sql("DELETE FROM hubbub_internal.embeddings WHERE model = $model")
        call.sql.execute(forget, model=model)
    call.sql.execute(Sql("INSERT INTO hubbub_internal.encoder VALUES ($model)"), model=model)
    return [{"model": model, "dimensions": len(now)}]


def meaning_of(call: Call) -> Meaning:
    """Ask on the call's own thread. Any thread may use the answer."""
    return chosen_meaning(call.database, call.sql, call.progress.check_cancelled)


def chosen_meaning(
    database: Database, sql: Executor, check_cancelled: Callable[[], None] = lambda: None
) -> Meaning:
    model = sql.value(Sql("SELECT model FROM hubbub_internal.encoder"))
    if model is None:
        return SHIPPED
    return Encoded(model, Encoder(database, sql.catalog(), model, check_cancelled))
