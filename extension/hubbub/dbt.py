"""A dbt-duckdb plugin. In a profile, add `plugins: [{module: hubbub.dbt}]`."""

from dbt.adapters.duckdb.plugins import BasePlugin
from duckdb import DuckDBPyConnection

import hubbub


class Plugin(BasePlugin):
    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        hubbub.load(conn)
