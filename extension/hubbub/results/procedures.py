"""`CALL drop_results` and `CALL forget_quotes`: the only ways to take from the record."""

import pyarrow as pa

from hubbub.db.executor import Sql, identifier
from hubbub.results.call import Call
from hubbub.tweets import entities, periods, source


def drop_results(call: Call, entity: str, period: str | None) -> list[dict[str, object]]:
    name = entities.fold(entity)
    days = periods.parse("all" if period is None else periods.without_offsets(period))
    inside = "entity = $entity AND period_start >= $period_start AND period_end <= $period_end"
    if days.by("day").bounds != days.bounds:  # Hours are matched as they are written.
        inside += (
            " AND left(period, 16) >= $first AND left(split_part(period, '..', -1), 16) <= $last"
        )
        inside += " AND contains(period, ':')"
    first, last = (text[:16] for text in days.spelled("hour").text.split(".."))
    dropped: list[dict[str, object]] = []
    for schema, table in call.sql.rows("results/result_tables"):
        query = Sql(f"DELETE FROM {identifier(schema, table)} WHERE {inside}")
        rows = call.sql.value(query, entity=name, first=first, last=last, **days.columns)
        if schema == "main":
            dropped.append({"table_name": table, "deleted": rows})
    return dropped


def forget_quotes(call: Call) -> pa.Table:
    source.publish(call.sql)
    return call.sql.table("results/forget_quotes")
