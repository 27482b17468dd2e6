"""Finding the user's tweets, and reading them under Hubbub's column names and types.

Macros get this SQL from a UDF while they are being bound, so they follow a `tweets` table that is
created, altered or replaced after Hubbub was loaded.
"""

from typing import NamedTuple

import duckdb

from hubbub.db.executor import Executor, Sql, identifier, literal, read_query, template
from hubbub.errors import HubbubError, first_line
from hubbub.tweets import entities
from hubbub.tweets.entities import column_for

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


def relation(executor: Executor, found: Source | None = None) -> str:
    """The source's quoted name, or an error that says why there is none."""
    return _fragments(executor, found)[0]["relation"]


def type_of(executor: Executor, relation: str, expression: str) -> str:
    return str(executor.rows(Sql(f"DESCRIBE SELECT {expression} FROM {relation} AS t"))[0][1])


def select(executor: Executor, found: Source | None = None) -> str:
    """SQL that reads the source for procedures, or an error that says why there is none.

    It has a column for each entity's filter, and a hash for each column that a filter reads.
    """
    fragments, names = _fragments(executor, found)
    filters, read = _filters(executor, fragments["relation"])
    row = "t.id, t.created_at, t.text, {author}, {lang}, {retweet_of}".format(**fragments)
    hashed = {column: f"t.{identifier(column)}" for column in sorted(read & names.keys())}
    more = [
        f"hash({row}) AS hubbub_hash",
        f"hash({', '.join([row, *hashed.values()])}) AS hubbub_hash_all",
    ]
    more += [f"hash({row}, {sql}) AS {column_for('hash', name)}" for name, sql in hashed.items()]
    more += [f"{sql} AS {name}" for name, sql in filters.items()]
    return template("source/select", **fragments, more=", ".join(more)).text


def select_for_entity(executor: Executor, found: Source | None = None) -> str:
    """SQL that reads the source for `entity_tweets`, with all its columns.

    `hubbub_passes` evaluates the one filter that the enclosing query's `hubbub_filter` names.
    """
    fragments, names = _fragments(executor, found)
    filters, _ = _filters(executor, fragments["relation"])
    cases = " ".join(f"WHEN '{name}' THEN {sql}" for name, sql in filters.items())
    more = [f"{f'CASE hubbub_filter {cases} END' if cases else 'NULL'} AS hubbub_passes"]
    for key, name in names.items():
        if key not in (*REQUIRED, *OPTIONAL) and not key.startswith("hubbub_"):
            alias = "source_relevance" if key == "relevance" else name
            more.append(f"t.{identifier(name)} AS {identifier(alias)}")
    return template("source/select", **fragments, more=", ".join(more)).text


def _filters(executor: Executor, relation: str) -> tuple[dict[str, str], set[str]]:
    """SQL for each filter by its column's name, and the source's columns that they read.

    One that no longer fits the source fails only the calls that use it.
    """
    filters, read = {}, set()
    for entity in entities.filtered(executor):
        sql = f"coalesce({entity.condition}, false)"
        try:
            with executor.aside() as other:
                type_of(other, relation, sql)
        except duckdb.Error as error:
            why = f"The filter of {entity.name!r} does not fit the tweets: {first_line(error)}"
            sql = f"CAST(error({literal(why)}) AS BOOLEAN)"
        filters[column_for("filter", str(entity.condition))] = sql
        read |= entity.condition_columns
    return filters, read


def publish(executor: Executor, found: Source | None = None) -> None:
    """Point the drill-down views at the source. Unlike macros, they work without Hubbub."""
    executor.execute(template("source/publish", **_fragments(executor, found)[0]))


def _fragments(executor: Executor, found: Source | None) -> tuple[dict[str, str], dict[str, str]]:
    """The slots of `source/select`, and the source's columns by their lower-case names."""
    found = found or identify(executor)
    if found is None:
        raise HubbubError(
            "There is no table named tweets. Create tweets(id, created_at, text), "
            f"CALL import_tweets('file'), or CALL use_tweets('your_table'). {INVISIBLE}"
        )
    relation = identifier(found.schema, found.name)
    try:
        columns = column_types(executor, relation)
    except duckdb.Error as error:
        raise HubbubError(
            f"The tweets cannot be read: {first_line(error)} "
            "Repair their source, or choose another with CALL use_tweets('your_table')."
        ) from None
    names = {name.lower(): name for name in columns}
    if missing := [name for name in REQUIRED if name not in names]:
        raise HubbubError(
            f"The table tweets has no column {', '.join(missing)}; it has {', '.join(names)}. "
            f"Name yours, as in CALL use_tweets('tweets', {missing[0]} := 'your_column')."
        )
    stamp, utc = _time_expressions(columns[names["created_at"]])
    optional = {name: f"t.{name}" if name in names else "NULL" for name in OPTIONAL}
    fragments = {"relation": relation, "stamp": stamp, "utc": utc, **optional}
    if found.is_table and "rowid" not in names:
        size = executor.value("source/size", oid=found.oid)
        return fragments | {"position": "rowid", "size": str(size)}, names
    return fragments | {"position": "NULL", "size": "NULL"}, names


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
