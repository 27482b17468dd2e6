"""`CALL drop_results`: delete an entity's stored results."""

from hubbub.db.executor import identifier, template
from hubbub.results.call import Call
from hubbub.tweets import entities, periods


def drop_results(call: Call, entity: str, period: str | None) -> list[dict[str, object]]:
    name = entities.fold(entity)
    days = periods.parse("all" if period is None else period)
    dropped: list[dict[str, object]] = []
    for schema, table in call.sql.rows("results/result_tables"):
        query = template("results/drop", table=identifier(schema, table))
        rows = call.sql.value(query, entity=name, first_day=days.first_day, last_day=days.last_day)
        if schema == "main":
            dropped.append({"table_name": table, "deleted": rows})
    return dropped
