"""Writes format_1.duckdb.gz: a database of generated posts, with every table filled.

Run it from the repository's root, in an environment with the release of commit 56698db and its
`wikipedia` extra: `python -m tests.history.format_1`.
"""

import gzip
import json
import threading
from contextlib import chdir
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

import hubbub
from benchmarks.wikipedia_dumps import Page, redirect, write_language_links, write_pages
from hubbub import demo

ENGLISH = [
    Page("Hyundai", "A maker of [[car]]s with engines and wheels."),
    Page("Car", "A car has an engine and wheels. [[Hyundai]] makes some."),
    redirect("Automobile", "Car"),
]


class Search(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        results = [{"url": "http://example.com/", "title": "Other news"}]
        self.wfile.write(json.dumps({"results": results, "unresponsive_engines": []}).encode())


def fill(con, folder):
    def run(sql, *values):
        con.execute(sql, values).fetchall()

    posts = con.from_arrow(demo.generate()).select("id, created_at, text")
    posts.filter("created_at BETWEEN '2013-03-01' AND '2013-03-05'").create("tweets")
    posts.filter("CAST(created_at AS DATE) = '2013-03-05'").create("next_day")
    (folder / "more.csv").write_text(
        "id,created_at,text,likes\n1,2013-03-02 10:00,Hyundai has a quiet cabin,3\n2,never,Lost,4\n"
    )
    run("CALL import_tweets('more.csv')")
    write_pages(folder, "en", ENGLISH)
    write_pages(folder, "zh", [Page("汽车", "[[汽车]]有轮子。")])
    write_language_links(folder, "en", [(2, "zh", "汽车")], True)
    run("CALL import_wikipedia('.', only_mentioned := false)")
    run("CALL define_entity('hyundai', ['hyundai', '现代汽车'], exclude := ['department store'])")
    run("CALL label_aspect('hyundai', 'dealer', true)")
    run("CALL merge_aspects('hyundai', ['warranty', 'guarantee'])")
    server = HTTPServer(("127.0.0.1", 0), Search)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    run("CALL train_aspect_model('hyundai', 'all', search_url := ?, searches := 2)", url)
    run("CALL discover_aspects('hyundai', '2013-03-02..2013-03-04', k := 25)")
    settings = "seed := 3, timezone := 'Europe/London'"
    run(f"CALL discover_viewpoints('hyundai', 'all', viewpoints := 12, {settings})")
    run(f"CALL summarize_viewpoints('hyundai', 'all', words := 120, {settings})")


if __name__ == "__main__":
    assert hubbub.__version__ == "0.2.0"
    target = Path(__file__).resolve().with_suffix(".duckdb.gz")
    with TemporaryDirectory() as name, chdir(name):
        with hubbub.connect("old.duckdb", default_block_size=16384) as con:
            fill(con, Path())
        target.write_bytes(gzip.compress(Path("old.duckdb").read_bytes(), mtime=0))
