"""Finding the user's tweets, and reading them under Hubbub's column names and types.

Macros get this SQL from a UDF while they are being bound, so they follow a `tweets` table that is
created, altered or replaced after Hubbub was loaded.
"""

from typing import NamedTuple

import duckdb

from hubbub.db.executor import Executor, Sql, identifier, literal, read_query, template
from hubbub.errors import HubbubError, first_line

REQUIRED = ("id", "created_at", "text")
OPTIONAL = ("author", "lang", "retweet_of")

INVISIBLE = (
    "Procedures cannot see temporary tables, registered data frames or uncommitted tables; "
    "copy or commit those into an ordinary table."
)


class Source(NamedTuple):
    """`main.tweets`, or the view that `use_tweets` made."""

    schema: str
    name: str
    is_table: bool
    oid: int

    @property
    def is_chosen(self) -> bool:
        return self.schema == "hubbub_internal"


def identify(executor: Executor) -> Source | None:
    rows = executor.rows("source/identify")
    return Source(*rows[0]) if rows else None


def name(executor: Executor, found: Source | None) -> str:
    """The user's table or view, also when `use_tweets` has put a view of ours over it."""
    if not found or not found.is_chosen:
        return "tweets"
    query = Sql("SELECT sql FROM duckdb_views() WHERE view_oid = $oid")
    definition: str = executor.value(query, oid=found.oid)
    return definition.rpartition(" FROM ")[2].strip().removesuffix(";").removeprefix("main.")


def column_types(executor: Executor, relation: str) -> dict[str, str]:
    """The columns of a table or view, given its quoted name."""
    rows = executor.rows(template("source/describe", relation=relation))
    return {name: kind for name, kind, *_ in rows}


def select(executor: Executor, found: Source | None = None) -> str:
    """SQL that reads the source, or an error that says why there is none."""
    return template("source/select", **_fragments(executor, found)).text


def publish(executor: Executor, found: Source | None = None) -> None:
    """Point the drill-down views at the source. Unlike macros, they work without Hubbub."""
    executor.execute(template("source/publish", **_fragments(executor, found)))


def _fragments(executor: Executor, found: Source | None) -> dict[str, str]:
    found = found or identify(executor)
    if found is None:
        raise HubbubError(
            "There is no table named tweets. Create tweets(id, created_at, text), "
            f"CALL import_tweets('file'), or CALL use_tweets('your_table'). {INVISIBLE}"
        )
    relation = identifier(found.schema, found.name)
    try:
        types = {name.lower(): kind for name, kind in column_types(executor, relation).items()}
    except duckdb.Error as error:
        raise HubbubError(
            f"The tweets cannot be read: {first_line(error)} "
            "Repair their source, or choose another with CALL use_tweets('your_table')."
        ) from None
    if missing := [name for name in REQUIRED if name not in types]:
        raise HubbubError(
            f"The table tweets has no column {', '.join(missing)}; it has {', '.join(types)}. "
            f"Name yours, as in CALL use_tweets('tweets', {missing[0]} := 'your_column')."
        )
    stamp, utc = _time_expressions(types["created_at"])
    optional = {name: f"t.{name}" if name in types else "NULL" for name in OPTIONAL}
    fragments = {"relation": relation, "stamp": stamp, "utc": utc, **optional}
    if found.is_table and "rowid" not in types:
        size = executor.value("source/size", oid=found.oid)
        return fragments | {"position": "rowid", "size": str(size)}
    return fragments | {"position": "NULL", "size": "NULL"}


def select_nothing(error: str | None) -> str:
    """SQL of the source's shape that has no rows, or raises the error once it runs."""
    condition = f"error({literal(error)})" if error else "NULL"
    return template("source/nothing", condition=condition).text


def _time_expressions(kind: str) -> tuple[str, str]:
    """The time to filter on, left bare so that scans can skip files, and the time in UTC."""
    if kind == "TIMESTAMP WITH TIME ZONE":
        return "t.created_at", "make_timestamp(epoch_us(t.created_at))"
    if kind.startswith("TIMESTAMP") or kind == "DATE":
        return ("CAST(t.created_at AS TIMESTAMP)",) * 2
    if kind == "VARCHAR":
        return (read_query("source/time_from_text"),) * 2
    raise HubbubError(
        f"created_at is {kind}, not a time. Say how to read it, as in "
        "CALL use_tweets('tweets', created_at := 'to_timestamp(created_at)')."
    )
