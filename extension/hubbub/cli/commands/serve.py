"""`hubbub serve`. The server itself is imported only when the command runs."""

import logging
import os
import secrets
import signal
import sys
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hubbub.errors import HubbubError
from hubbub.server import memory
from hubbub.server.settings import USER, Settings

# How long an analysis may keep Python's interpreter from a waiting reader. The default is 5 ms.
SWITCH_SECONDS = 0.0002


def serve(
    database: Annotated[Path, Argument(help="The DuckDB file to serve.", show_default=False)],
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = Settings.port,
    host: Annotated[str, Option(help="Any address but loopback needs TLS.")] = Settings.host,
    tls_cert: Annotated[
        Path | None, Option(help="A PEM certificate; TLS is then required.")
    ] = None,
    tls_key: Annotated[Path | None, Option(help="Its private key.")] = None,
    watch: Annotated[Path | None, Option(help="Import each file put in this folder.")] = None,
    timezone: Annotated[str | None, Option(help="The zone of its times without an offset.")] = None,
    date_format: Annotated[str | None, Option(help="How its dates are written.")] = None,
    year: Annotated[int | None, Option(help="The year of its dates without one.")] = None,
    refresh: Annotated[
        list[str] | None,
        Option(
            metavar="SQL", help="A CALL to repeat after each import and on a timer. Repeatable."
        ),
    ] = None,
    refresh_seconds: Annotated[float, Option(min=1, help="That timer.")] = Settings.refresh_seconds,
    connections: Annotated[int, Option(min=1, help="Most clients at once.")] = Settings.connections,
    query_seconds: Annotated[
        float, Option(min=0.1, help="Time limit of a query.")
    ] = Settings.query_seconds,
    call_seconds: Annotated[
        float, Option(min=0.1, help="Time limit of an analysis.")
    ] = Settings.call_seconds,
    gigabytes: Annotated[
        float | None,
        Option("--memory", min=1, help="Memory limit in GB.", show_default="half the machine's"),
    ] = None,
) -> None:
    """Serve a database to BI tools and other MySQL clients.

    The user is hubbub. The password is HUBBUB_PASSWORD, or else is generated and printed.
    """
    if not find_spec("mysql_mimic"):
        raise HubbubError(
            "The server is not installed. In Hubbub's folder, run: pip install '.[server]'"
        )
    from hubbub.cli.database import open_database
    from hubbub.server.listener import serving

    gigabytes = gigabytes or memory.default_gigabytes()
    chosen_password = os.environ.get("HUBBUB_PASSWORD")
    settings = Settings(
        database=database,
        password=chosen_password or secrets.token_hex(12),
        host=host,
        port=port,
        certificate=tls_cert,
        key=tls_key,
        connections=connections,
        query_seconds=query_seconds,
        call_seconds=call_seconds,
        memory_gb=gigabytes,
        watch=watch,
        timezone=timezone,
        date_format=date_format,
        year=year,
        refresh=tuple(refresh or ()),
        refresh_seconds=refresh_seconds,
    )
    _show_log()
    sys.setswitchinterval(SWITCH_SECONDS)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with open_database(str(database)), serving(settings) as listener, suppress(KeyboardInterrupt):
        memory.limit_process(gigabytes, connections)
        password = "from HUBBUB_PASSWORD" if chosen_password else settings.password
        print(
            f"Serving {database} to MySQL clients. Ctrl-C stops it.",
            f"  host      {host}{' (TLS required)' if tls_cert else ''}",
            f"  port      {listener.port}",
            "  database  main",
            f"  user      {USER}",
            f"  password  {password}",
            sep="\n",
            flush=True,
        )
        while True:
            time.sleep(3600)


def _show_log() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    log = logging.getLogger("hubbub.server")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    # A client's odd SQL is the client's concern.
    logging.getLogger("sqlglot").setLevel(logging.ERROR)
