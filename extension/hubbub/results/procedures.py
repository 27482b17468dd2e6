"""`CALL drop_results` and `CALL forget_quotes`: the only ways to take from the record."""

import pyarrow as pa

from hubbub.db.executor import Sql, identifier
from hubbub.results.call import Call
from hubbub.tweets import entities, periods, source


def drop_results(call: Call, entity: str, period: str | None) -> list[dict[str, object]]:
    name = entities.fold(entity)
    days = periods.parse("all" if period is None else period)
    inside = "entity = $entity AND period_start >= $first_day AND period_end <= $last_day"
    dropped: list[dict[str, object]] = []
    for schema, table in call.sql.rows("results/result_tables"):
        query = Sql(f"DELETE FROM {identifier(schema, table)} WHERE {inside}")
        rows = call.sql.value(query, entity=name, first_day=days.first_day, last_day=days.last_day)
        if schema == "main":
            dropped.append({"table_name": table, "deleted": rows})
    return dropped


def forget_quotes(call: Call) -> pa.Table:
    source.publish(call.sql)
    return call.sql.table("results/forget_quotes")
