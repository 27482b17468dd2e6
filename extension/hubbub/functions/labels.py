"""Lets `train_aspect_model` learn how its caller's transaction sees a table."""

from hubbub.db.database import Database
from hubbub.db.executor import read_query, template
from hubbub.errors import HubbubError
from hubbub.functions import Udf
from hubbub.tweets import user_sql


def fingerprint_sql(database: Database, catalog: str, name: str | None) -> str:
    if name is None:
        return read_query("labels/no_fingerprint")
    try:
        with database.open(catalog) as executor:
            relation, _ = user_sql.find_table(executor, name)
    except HubbubError:  # The procedure will say what is wrong.
        return read_query("labels/no_fingerprint")
    return template("labels/fingerprint", relation=relation).text


FUNCTIONS = [
    Udf(
        "hubbub_fingerprint_sql",
        fingerprint_sql,
        ["VARCHAR", "VARCHAR"],
        "VARCHAR",
        arrow=False,
        takes_database=True,
    )
]
