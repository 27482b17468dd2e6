"""Creating and upgrading Hubbub's objects in a database, and never touching anyone else's."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import NamedTuple

from hubbub.db.executor import Executor, Sql, identifier, literal
from hubbub.errors import HubbubError

# These hold no data, so they are simply created again whenever their text changes.
CODE_FOLDERS = ("views", "internal", "macros", "procedures")

_FORMAT = Sql("SELECT version, code_digest FROM hubbub_internal.format")
_CREATES = re.compile(r"^CREATE (?:OR REPLACE )?(TABLE|VIEW|MACRO) (?:main\.)?(\w+)[ (\n]", re.M)


class Object(NamedTuple):
    """Something in schema `main`. Tables and views share one namespace, macros another."""

    is_macro: bool
    name: str


def _read_folder(folder: Traversable) -> str:
    scripts = sorted((f for f in folder.iterdir() if f.name.endswith(".sql")), key=lambda f: f.name)
    return "\n".join(script.read_text(encoding="utf-8") for script in scripts)


@cache
def migrations() -> list[str]:
    """The script that leads to each format version, from version 1 on."""
    folders = (f for f in files("hubbub_sql").joinpath("schema").iterdir() if f.name.isdigit())
    return [_read_folder(folder) for folder in sorted(folders, key=lambda f: f.name)]


@cache
def code() -> str:
    return "\n".join(_read_folder(files("hubbub_sql").joinpath(name)) for name in CODE_FOLDERS)


def install(executor: Executor) -> bool:
    """Bring the database up to date in one transaction, and say whether it is.

    A read-only one of an earlier format stays as it is, and its tables can still be read.
    """
    read_only, has_schema, has_format = executor.rows("db/installation")[0]
    if has_schema and not has_format:
        raise _clash(["hubbub_internal"])
    version, digest = executor.rows(_FORMAT)[0] if has_format else (0, None)
    if version > len(migrations()):
        raise HubbubError(
            f"This database has Hubbub's format {version}, and this Hubbub reads formats up to "
            f"{len(migrations())}. Upgrade Hubbub to open it."
        )
    if read_only and not version:
        raise HubbubError(
            "This database is read-only, and Hubbub has yet to set up its tables in it. "
            "Open it once without read_only."
        )
    if read_only:
        return bool(version == len(migrations()))
    dropped = check_tables(executor) if version else []
    wanted = hashlib.sha256(code().encode()).hexdigest()
    if version < len(migrations()) or digest != wanted or dropped:
        executor.connection.begin()
        _upgrade(executor, version, dropped, wanted)
        executor.connection.commit()
    return True


def check_tables(executor: Executor) -> list[str]:
    """Refuse if a user's table has taken the name of one of ours; return those that are gone."""
    lost = executor.rows("db/lost_tables")
    if taken := [name for name, is_taken in lost if is_taken]:
        raise _clash(taken)
    return [name for name, _ in lost]


def require_tables(executor: Executor) -> None:
    if dropped := check_tables(executor):
        raise HubbubError(
            f"Hubbub's {', '.join(dropped)} was dropped. "
            "Call hubbub.load() or connect again to have it created anew."
        )


def _upgrade(executor: Executor, version: int, dropped: list[str], digest: str) -> None:
    script = "\n".join([*_recreating(executor, dropped, version), *migrations()[version:], code()])
    wanted = {Object(kind == "MACRO", name) for kind, name in _CREATES.findall(script)}
    present = {Object(*row[:2]): row[2] for row in executor.rows("db/objects")}
    recorded = executor.rows(Sql("FROM hubbub_internal.objects")) if version else []
    ours = {Object(*row[:2]) for row in recorded if present.get(Object(*row[:2]), "") == row[2]}
    if taken := wanted & (present.keys() - ours):
        raise _clash(name for _, name in taken)
    executor.connection.execute(script)
    objects = executor.table("db/objects")
    is_ours = [Object(row["is_macro"], row["name"]) in wanted | ours for row in objects.to_pylist()]
    record = {"version": len(migrations()), "digest": digest, "installed": objects.filter(is_ours)}
    executor.execute("db/record_installation", **record)
    for table, column, comment in executor.rows("db/missing_comments"):
        name = identifier("main", table, column)
        executor.execute(Sql(f"COMMENT ON COLUMN {name} IS {literal(comment)}"))


def _recreating(executor: Executor, dropped: list[str], version: int) -> list[str]:
    """The statements of past migrations that build the tables that a user has dropped."""
    if not dropped:
        return []
    names = "|".join(dropped)
    builds = re.compile(rf"^(CREATE|ALTER|COMMENT ON) (TABLE|COLUMN) (main\.)?({names})\b", re.M)
    past = executor.split("\n".join(migrations()[:version]))
    return [f"{text};" for text, _ in past if builds.search(text)]


def _clash(names: Iterable[str]) -> HubbubError:
    return HubbubError(
        f"Hubbub needs the name of something that it did not create: {', '.join(sorted(names))}. "
        "Rename yours, or give Hubbub a database of its own and ATTACH this one."
    )
