"""Whether a caller's transaction sees the same tweets as a procedure, which has one of its own."""

import hashlib
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from hubbub.db.database import Database
from hubbub.db.executor import Executor, Sql
from hubbub.errors import HubbubError
from hubbub.tweets import parquet_views, source
from hubbub.tweets.survey import Fingerprint, Survey

_NOW = Sql("SELECT txid_current()")


@dataclass
class Versions:
    """When Hubbub last changed a catalog's tweets, on the clock of `txid_current()`.

    A procedure commits on its own connection, so a caller's transaction that began earlier sees
    other tweets than procedures do, through no fault of its own.
    """

    appended_at: float = 0
    replaced_at: float = 0
    shared: dict[int, str] = field(default_factory=dict)
    """The SQL that reads the tweets, for the transaction of each running call."""

    @contextmanager
    def sharing(self, sql: Executor, found: source.Source | None) -> Iterator[None]:
        """Spare each query of this transaction the look-up of the source, which none changes."""
        transaction = sql.value(_NOW)
        self.shared[transaction] = source.select(sql, found)
        try:
            yield
        finally:
            del self.shared[transaction]

    def committer(self, sql: Executor) -> Callable[[], None]:
        """How to commit a transaction that has just begun, and may go on to change the tweets."""
        before = source.identify(sql)

        def commit() -> None:
            is_replaced, moment = source.identify(sql) != before, sql.value(_NOW)
            # Until the commit's own moment is known, every caller may predate it.
            self._mark(math.inf, is_replaced)
            try:
                sql.connection.commit()
                moment = sql.value(_NOW)
            finally:
                self._mark(moment, is_replaced)

        return commit

    def check_caller(self, survey: Survey, transaction: int, seen: dict[str, Any]) -> None:
        """Refuse to answer from other tweets than the caller sees in its own transaction."""
        start, end = datetime.fromisoformat(seen["start"]), datetime.fromisoformat(seen["end"])
        sql, theirs = survey.scanner.sql, Fingerprint(seen["tweets"], seen["checksum"])
        if view := parquet_views.find(sql, survey.scanner.source):
            # Everyone sees the same files, so only the views can differ, and no row is hashed.
            digests = (hashlib.md5(d.encode(), usedforsecurity=False) for d in view.definitions)
            if all(digest.hexdigest() in seen["views"] for digest in digests):
                return
        elif survey.between(start, end) == theirs:
            return
        if transaction < self.replaced_at:
            return
        # Rows that were appended after the caller's statement began, or by an import after its
        # transaction began, are not the caller's doing. So compare the rows before those.
        predates_import = transaction < self.appended_at
        last = seen["last_position"] if predates_import else seen["size"] and seen["size"] - 1
        if not view and (predates_import or last is not None):
            rows = sql.rows("source/fingerprint", start=start, end=end, last=last)
            if rows[0] == theirs or (theirs.tweets and last is None):
                return
        raise HubbubError(
            "Your transaction sees other tweets than are committed, and procedures read only "
            "committed rows. COMMIT first (or ROLLBACK), then call again. "
            "If another connection has just changed them, calling again is enough."
        )

    def _mark(self, moment: float, is_replaced: bool) -> None:
        self.appended_at = moment
        if is_replaced:
            self.replaced_at = moment


_versions: dict[tuple[int, str], Versions] = {}


def of(database: Database, catalog: str) -> Versions:
    return _versions.setdefault((database.number, catalog), Versions())


def source_sql(
    database: Database, catalog: str, transaction: int, uncommitted: bool, for_entity: bool = False
) -> str:
    """What macros run in this transaction to read the tweets."""
    versions = of(database, catalog)
    try:
        if transaction < versions.replaced_at:
            raise HubbubError(
                "The tweets were set up after your transaction began. COMMIT, then ask again."
            )
        if not for_entity and (known := versions.shared.get(transaction)):
            return known
        with database.open(catalog) as executor:
            found = source.identify(executor)
            if uncommitted and parquet_views.find(executor, found):
                return source.select_nothing(None)
            return (source.select_for_entity if for_entity else source.select)(executor, found)
    except HubbubError as error:
        return source.select_nothing(None if uncommitted else str(error))
