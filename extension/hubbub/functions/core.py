"""The UDFs that procedures and table macros are made of."""

import json
from collections.abc import Callable
from datetime import datetime
from typing import Any

import numpy as np
import pyarrow as pa

from hubbub import arguments, calls, entities, periods, source
from hubbub.database import Database
from hubbub.errors import HubbubError
from hubbub.functions import Udf

BOUNDS = 'STRUCT(start TIMESTAMP, "end" TIMESTAMP, error VARCHAR)'
_TIME = pa.timestamp("us")
_BOUNDS_TYPE = pa.struct({"start": _TIME, "end": _TIME, "error": pa.string()})


def source_sql(database: Database, catalog: str, transaction: int, required: bool) -> str:
    try:
        if transaction < database.source_changes[catalog].replaced_at:
            raise HubbubError(
                "The tweets were set up after your transaction began. COMMIT, then ask again."
            )
        with database.open(catalog) as executor:
            return source.select(executor)
    except HubbubError as error:
        return source.select_nothing(str(error) if required else None)


def _bounds(find: Callable[..., tuple[datetime, datetime]], requests: pa.ChunkedArray) -> pa.Array:
    def bounds(request: str) -> dict[str, Any]:
        try:
            start, end = find(**arguments.check(find, json.loads(request)))
        except HubbubError as error:
            return {"error": str(error)}
        return {"start": start, "end": end}

    distinct = requests.combine_chunks().dictionary_encode()
    found = pa.array(map(bounds, distinct.dictionary.to_pylist()), _BOUNDS_TYPE)
    return found.take(distinct.indices)


def _period(period: str, timezone: str) -> tuple[datetime, datetime]:
    parsed = periods.parse(period, timezone)
    return parsed.start, parsed.end


def _window(period: str, grain: str | None, timezone: str) -> tuple[datetime, datetime]:
    """All that a call may read: whole units of the grain, and the one before for comparison."""
    whole = periods.parse(period, timezone).widened(grain)
    first = periods.unit(whole.first_day, grain, timezone) if grain else whole
    return first.previous().start, whole.end


def entity_rule(database: Database, catalog: str, entity: str | None) -> dict[str, str | None]:
    try:
        if entity is None:
            raise HubbubError("entity is NULL; it must be text in single quotes.")
        with database.open(catalog) as executor:
            found = entities.look_up(executor, entity)
    except HubbubError as error:
        return {"rule": None, "error": str(error)}
    return {"rule": None if found.is_everything else found.rule, "error": None}


def matches(texts: pa.ChunkedArray, rules: pa.ChunkedArray) -> pa.Array:
    from hubbub_udfs.text.matching import match

    found = np.zeros(len(texts), np.bool_)
    # A batch has one rule, unless it comes from a lateral join over several entities.
    encoded = rules.combine_chunks().dictionary_encode(null_encoding="encode")
    for number, rule in enumerate(encoded.dictionary.to_pylist()):
        rows = encoded.indices.to_numpy() == number
        keywords, exclude = json.loads(rule) if rule else ((), ())
        found |= rows & match(texts, tuple(keywords), tuple(exclude)) if rule else rows
    return pa.array(found)


FUNCTIONS = [
    Udf(
        "hubbub_call",
        calls.call,
        ["VARCHAR"],
        "VARCHAR",
        arrow=False,
        takes_database=True,
        volatile=True,
    ),
    Udf(
        "hubbub_source_sql",
        source_sql,
        ["VARCHAR", "UBIGINT", "BOOLEAN"],
        "VARCHAR",
        arrow=False,
        takes_database=True,
    ),
    Udf("hubbub_period", lambda text: _bounds(_period, text), ["VARCHAR"], BOUNDS),
    Udf("hubbub_window", lambda text: _bounds(_window, text), ["VARCHAR"], BOUNDS),
    Udf(
        "hubbub_entity_rule",
        entity_rule,
        ["VARCHAR", "VARCHAR"],
        "STRUCT(rule VARCHAR, error VARCHAR)",
        arrow=False,
        takes_database=True,
        volatile=True,
    ),
    # Volatile, or DuckDB would make it the condition of a nested-loop join, run row by row.
    Udf("hubbub_matches", matches, ["VARCHAR", "VARCHAR"], "BOOLEAN", volatile=True),
]
