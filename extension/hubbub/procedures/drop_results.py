"""`CALL drop_results`: delete an entity's stored results."""

from hubbub import entities, periods
from hubbub.core.executor import identifier, template
from hubbub.core.session import Session


def run(session: Session, entity: str, period: str | None) -> list[dict[str, object]]:
    name = entities.fold(entity)
    days = periods.parse("all" if period is None else period)
    dropped: list[dict[str, object]] = []
    for schema, table in session.rows("runs/result_tables"):
        query = template("runs/drop", table=identifier(schema, table))
        rows = session.value(query, entity=name, first_day=days.first_day, last_day=days.last_day)
        if schema == "main":
            dropped.append({"table_name": table, "deleted": rows})
    return dropped
