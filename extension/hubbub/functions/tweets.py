"""The UDFs through which macros read the source, periods and entities."""

import hashlib
import json
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

import numpy as np
import pyarrow as pa

from hubbub import arguments
from hubbub.db.database import Database
from hubbub.errors import HubbubError
from hubbub.functions import Udf
from hubbub.tweets import entities, periods, visibility

OUTCOME = 'STRUCT(start TIMESTAMP, "end" TIMESTAMP, rule VARCHAR, error VARCHAR)'
_TIME, _TEXT = pa.timestamp("us"), pa.string()
_OUTCOME_TYPE = pa.struct({"start": _TIME, "end": _TIME, "rule": _TEXT, "error": _TEXT})
# DuckDB hands a rule over anew with every row, so a long one travels as its digest.
_LONGEST_RULE = 200
_long_rules: dict[str, str] = {}


def _outcomes(find: Callable[..., dict[str, Any]], requests: pa.ChunkedArray) -> pa.Array:
    """Call a function once for each distinct JSON of arguments. Errors return as a field."""

    def outcome(request: str) -> dict[str, Any]:
        try:
            return find(**json.loads(request))
        except HubbubError as error:
            return {"error": str(error)}

    distinct = requests.combine_chunks().dictionary_encode()
    found = pa.array(map(outcome, distinct.dictionary.to_pylist()), _OUTCOME_TYPE)
    return found.take(distinct.indices)


def _period(period: str, timezone: str) -> dict[str, datetime]:
    arguments.check(_period, {"period": period, "timezone": timezone})
    return periods.parse(period, timezone).bounds


def _window(period: str, grain: str | None, timezone: str | None) -> dict[str, datetime]:
    """What a call reads: whole units of the grain, and the one before for comparison."""
    arguments.check(_window, {"period": period, "grain": grain, "timezone": timezone})
    # A chain's own time zone is not known here.
    text = period if timezone else periods.without_offsets(period)
    whole = periods.parse(text, timezone or "UTC").by(grain)
    margin = timedelta(hours=0 if timezone else 15)
    start = whole.unit_at(whole.start).previous().start
    return {"start": start - margin, "end": whole.end + margin}


def entity_rules(database: Database, requests: pa.ChunkedArray) -> pa.Array:
    def rule(catalog: str, entity: str) -> dict[str, str | None]:
        arguments.check(rule, {"entity": entity})
        with database.open(catalog) as executor:
            found = entities.look_up(executor, entity)
        if (whole := found.rule) is None or len(whole) <= _LONGEST_RULE:
            return {"rule": whole}
        digest = hashlib.sha256(whole.encode()).hexdigest()[:32]
        _long_rules[digest] = whole
        return {"rule": digest}

    return _outcomes(rule, requests)


def matches(texts: pa.ChunkedArray, rules: pa.ChunkedArray) -> pa.Array:
    found = np.zeros(len(texts), np.bool_)
    # A batch has one rule, unless it comes from a lateral join over several entities.
    encoded = rules.combine_chunks().dictionary_encode(null_encoding="encode")
    for number, rule in enumerate(encoded.dictionary.to_pylist()):
        rows = encoded.indices.to_numpy() == number
        found |= rows & entities.Entity.from_rule(_long_rules.get(rule, rule)).selects(texts)
    return pa.array(found)


FUNCTIONS = [
    Udf(
        "hubbub_source_sql",
        visibility.source_sql,
        ["VARCHAR", "UBIGINT", "BOOLEAN"],
        "VARCHAR",
        arrow=False,
        takes_database=True,
    ),
    Udf("hubbub_period", lambda requests: _outcomes(_period, requests), ["VARCHAR"], OUTCOME),
    Udf("hubbub_window", lambda requests: _outcomes(_window, requests), ["VARCHAR"], OUTCOME),
    Udf(
        "hubbub_entity_rule", entity_rules, ["VARCHAR"], OUTCOME, takes_database=True, volatile=True
    ),
    # Volatile, or DuckDB would make it the condition of a nested-loop join, run row by row.
    Udf("hubbub_matches", matches, ["VARCHAR", "VARCHAR"], "BOOLEAN", volatile=True),
]
