"""Search labels against a real searx on loopback, whose only engine reads a local SQLite file."""

import json
import os
import shutil
import socket
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

# Debian's example, less its engines, of which every one is online.
EXAMPLE_SETTINGS = Path("/usr/share/doc/searx/examples/settings.yml")

pytestmark = pytest.mark.skipif(
    not (shutil.which("searx-run") and EXAMPLE_SETTINGS.exists()),
    reason="needs Debian's searx: apt-get install --no-install-recommends searx",
)


def write_pages(path):
    """Sixty results for each of two queries, of which the 46th to 50th or 51st are on target."""
    rows = [
        (query, title if first <= rank < first + 5 else "Other news", f"http://example.com/{rank}")
        for query, title, first in [
            ("acme battery", "Acme recalls <b>batteries</b>", 46),
            ("acme screen", "Acme's new screen", 47),
        ]
        for rank in range(1, 61)
    ]
    rows.append(("顶点 电池", "頂點公司召回電池", "http://example.com/zh"))
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE pages (query, title, url)")
        database.executemany("INSERT INTO pages VALUES (?, ?, ?)", rows)


def settings(port, pages):
    engine = {
        "name": "pages",
        "engine": "sqlite",
        "shortcut": "p",
        "categories": "general",
        "database": str(pages),
        "query_str": "SELECT title, url, '' AS content FROM pages WHERE query = :query",
        "timeout": 30.0,
    }
    example = EXAMPLE_SETTINGS.read_text()
    head, tail = example[: example.index("\nengines:")], example[example.index("\nlocales:") :]
    head = head.replace("port : 8888", f"port : {port}").replace("ultrasecretkey", "test")
    assert f"port : {port}" in head
    return f"{head}\nengines: {json.dumps([engine])}\n{tail}"


@pytest.fixture
def searx_url(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    write_pages(tmp_path / "pages.sqlite")
    (tmp_path / "settings.yml").write_text(settings(port, tmp_path / "pages.sqlite"))
    environment = os.environ | {"SEARX_SETTINGS_PATH": str(tmp_path / "settings.yml")}
    log = tmp_path / "log"
    with (
        log.open("w") as output,
        subprocess.Popen("searx-run", env=environment, stdout=output, stderr=output) as server,
    ):
        try:
            for _ in range(600):
                assert server.poll() is None, log.read_text()
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def test_labels_from_a_real_server(acme, searx_url):
    assert acme.train(search_url=searx_url, search_rate=1000)
    labels = acme.labels("search")
    assert {phrase for phrase, label in labels.items() if label} == {"battery", "电池"}
    assert None not in labels.values()
    stored = "SELECT list(title ORDER BY position) FROM aspect_model_searches WHERE query = "
    titles = acme.value(f"{stored} 'acme battery'")
    assert titles == ["Other news"] * 45 + ["Acme recalls batteries"] * 5
