"""The UDFs through which macros read the source, periods and entities."""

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
from hubbub.results.store import digest
from hubbub.tweets import entities, periods, visibility

OUTCOME = """STRUCT(
    start TIMESTAMP, "end" TIMESTAMP,
    rule VARCHAR, "filter" VARCHAR, has_topic BOOLEAN, error VARCHAR
)"""
_OUTCOME_TYPE = pa.struct(
    dict.fromkeys(("start", "end"), pa.timestamp("us"))
    | {"rule": pa.string(), "filter": pa.string(), "has_topic": pa.bool_(), "error": pa.string()}
)

# A definition is too large to travel with every row, so SQL holds only its digest.
_rules: dict[str, entities.Entity] = {}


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
    def rule(catalog: str, entity: str) -> dict[str, Any]:
        arguments.check(rule, {"entity": entity})
        with database.open(catalog) as executor:
            found = entities.look_up(executor, entity)
        _rules[key := digest(found)] = found
        return {
            "rule": None if found.is_everything else key,
            "filter": found.condition and entities.column_for("filter", found.condition),
            "has_topic": any(each.topic for each in found.lineage()),
        }

    return _outcomes(rule, requests)


def _by_rule(
    apply: Callable[[entities.Entity, pa.ChunkedArray], np.ndarray],
    kind: type,
    texts: pa.ChunkedArray,
    rules: pa.ChunkedArray,
) -> pa.Array:
    """A batch has one rule, unless it comes from a lateral join over several entities."""
    found: np.ndarray = np.zeros(len(texts), kind)
    encoded = rules.combine_chunks().dictionary_encode()
    for number, rule in enumerate(encoded.dictionary.to_pylist()):
        rows = encoded.indices.fill_null(-1).to_numpy() == number
        found[rows] = apply(_rules[rule], texts if rows.all() else texts.filter(rows))
    return pa.array(found)


def matches(texts: pa.ChunkedArray, rules: pa.ChunkedArray) -> pa.Array:
    return _by_rule(entities.Entity.selects, bool, texts, rules)


def relevance(texts: pa.ChunkedArray, rules: pa.ChunkedArray) -> pa.Array:
    return _by_rule(entities.Entity.relevance, float, texts, rules)


def source_sql(database: Database, catalog: str, transaction: int, uncommitted: bool) -> str:
    return visibility.source_sql(database, catalog, transaction, uncommitted)


def entity_source_sql(database: Database, catalog: str, transaction: int) -> str:
    return visibility.source_sql(database, catalog, transaction, False, for_entity=True)


FUNCTIONS = [
    Udf(
        "hubbub_entity_source_sql",
        entity_source_sql,
        ["VARCHAR", "UBIGINT"],
        "VARCHAR",
        arrow=False,
        takes_database=True,
    ),
    Udf(
        "hubbub_source_sql",
        source_sql,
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
    Udf("hubbub_relevance", relevance, ["VARCHAR", "VARCHAR"], "DOUBLE", volatile=True),
]
