"""The table `tweets` as an import finds it: missing, made by an import, or made by the user."""

import re
from dataclasses import dataclass

import duckdb

from hubbub.db.executor import Executor, identifier, literal, template
from hubbub.errors import HubbubError, first_line
from hubbub.importing.options import FIELDS
from hubbub.importing.staging import pointer
from hubbub.tweets import source

STAGED_TYPES = dict.fromkeys(FIELDS, "VARCHAR") | {"created_at": "TIMESTAMP", "extra": "JSON"}
WITH_ZONE = "TIMESTAMP WITH TIME ZONE"


def check_target(executor: Executor) -> None:
    """Refuse, before any file is read, if imported tweets would have nowhere to go or go unread."""
    executor.require_writable()
    found = source.identify(executor)
    if found is None:
        return
    if found.is_chosen:
        raise HubbubError(
            "Hubbub reads the source chosen by use_tweets, and would not see imported tweets. "
            "Go back to the table tweets with CALL use_tweets('tweets'), or import into "
            "another database."
        )
    if not found.is_table:
        raise HubbubError(
            "tweets is a view, and import_tweets appends only to a table. "
            "Rename the view, or import into another database."
        )
    source.select(executor)  # Refuses a table without ids, times or texts.


@dataclass(frozen=True)
class Target:
    """The table's columns and their types, and a query for the tweets that it holds already."""

    types: dict[str, str]
    stored: str

    @classmethod
    def open(cls, executor: Executor) -> "Target":
        check_target(executor)
        if source.identify(executor) is None:
            executor.execute("importing/create_tweets")
        types = source.column_types(executor, "main.tweets")
        return cls({name.lower(): kind for name, kind in types.items()}, source.select(executor))

    def append(self, executor: Executor) -> None:
        """Append the staged tweets. What the table has no place for goes to `import_leftovers`."""
        values = {name: self._converted(name) for name in STAGED_TYPES if name in self.types}
        if self.types.get("extra") != "JSON":
            values.pop("extra", None)
        for name in values:
            if self.types[name] != STAGED_TYPES[name]:
                self._check_conversion(executor, name)
        if leftovers := [name for name in STAGED_TYPES if name not in values]:
            pairs = ", ".join(f"'{name}', {name}" for name in leftovers if name != "extra")
            extra = "NULL::JSON" if "extra" in values else "extra"
            executor.execute(template("importing/keep_leftovers", pairs=pairs, extra=extra))
        if others := {name for name in self.types if name not in values}:
            for (key,) in executor.rows("importing/extra_keys"):
                if key.lower() in others and key.lower() not in values:
                    cell = f"extra ->> {literal(pointer(key))}"
                    values[key.lower()] = f"try_cast({cell} AS {self.types[key.lower()]})"
        columns = ", ".join(f"{value} AS {identifier(name)}" for name, value in values.items())
        try:
            executor.execute(template("importing/append", columns=columns))
        except (duckdb.ConstraintException, duckdb.BinderException) as error:
            raise _refusal(first_line(error)) from None

    def _converted(self, name: str) -> str:
        kind = self.types[name]
        if kind == STAGED_TYPES[name]:
            return name
        if kind == WITH_ZONE and name == "created_at":
            return "timezone('UTC', created_at)"
        return f"try_cast({name} AS {kind})"

    def _check_conversion(self, executor: Executor, name: str) -> None:
        kind = self.types[name]
        if kind == WITH_ZONE and name == "created_at":
            return
        back = f"try_cast({self._converted(name)} AS {STAGED_TYPES[name]})"
        if lost := executor.value(template("importing/first_changed", column=name, back=back)):
            short = re.sub(r"\(.*", "", kind)
            raise _refusal(f"its column {name} is {short}, which cannot hold '{lost[:60]}'.")


def _refusal(cause: str) -> HubbubError:
    return HubbubError(
        f"Your table tweets cannot take these tweets, so none was imported: {cause} "
        "Change the table, or import into another database."
    )
