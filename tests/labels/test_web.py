"""Search labels against a mock of SearXNG on loopback."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import duckdb
import pytest

import hubbub
from hubbub.aspects.labels import searxng


def page(query, number, hits=0, size=20, **extra):
    """A page of results, of which the first `hits` have the query as their title."""
    results = [
        {"url": f"http://example.com/{number}/{i}", "title": query if i < hits else "Other news"}
        for i in range(size)
    ]
    return {"query": query, "results": results, "unresponsive_engines": [], **extra}


def usual(query, number):
    """Five hits in the top 50 for the battery; four for the screen, and more just beyond."""
    if query in ("acme battery", "顶点 电池"):
        return page(query, number, hits=5 * (number == 3))
    reply = page(query, number, hits=4 * (number == 1))
    if number == 3:
        reply["results"][10]["title"] = query
    return reply


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mock, url = self.server.mock, urlsplit(self.path)
        given = dict(parse_qsl(url.query))
        mock.requests.append(SimpleNamespace(path=url.path, headers=self.headers, **given))
        reply = mock.answer(given["q"], int(given["pageno"]))
        status, headers, body = reply if isinstance(reply, tuple) else (200, {}, json.dumps(reply))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def mock(acme, monkeypatch):
    monkeypatch.setattr(searxng, "BACKOFF_SECONDS", 0)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.handle_error = lambda *_: None  # A client that has timed out has hung up.
    url = f"http://127.0.0.1:{server.server_port}"
    server.mock = mock = SimpleNamespace(url=url, requests=[], answer=usual)
    mock.train = lambda **given: acme.train(**{"search_url": url, "search_rate": 1e4} | given)
    mock.queries = lambda: {request.q for request in mock.requests}
    thread = threading.Thread(target=server.serve_forever, args=(0.01,))
    thread.start()
    yield mock
    server.shutdown()
    server.server_close()
    thread.join()


@pytest.fixture
def clock(monkeypatch):
    """The client's waits pass at once, and add up in `now`."""
    clock = SimpleNamespace(now=0.0)
    clock.monotonic = lambda: clock.now
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + max(seconds, 1e-9))
    monkeypatch.setattr(searxng, "time", clock)
    return clock


def only_for_price(answer):
    return lambda query, number: (answer if query == "acme price" else usual)(query, number)


def test_ten_percent_of_the_top_fifty(acme, mock):
    mock.train()
    labels = acme.labels("search")
    assert {phrase for phrase, label in labels.items() if label} == {"battery", "电池"}
    assert labels["screen"] is False
    sent = {(r.path, r.format, r.language, r.pageno) for r in mock.requests if "电池" in r.q}
    assert sent == {("/search", "json", "zh", number) for number in "123"}
    stored = "SELECT count(*) FROM aspect_model_searches WHERE query = 'acme battery'"
    assert acme.value(stored) == 50


def test_the_paper_sends_the_phrase_alone(mock):
    mock.train(method="paper")
    assert any(query.endswith("battery") for query in mock.queries())
    assert "acme battery" not in mock.queries()


def test_stored_searches_are_not_made_again(acme, mock):
    mock.train(searches=3)
    first = mock.queries()
    assert len(first) == len(acme.labels("search")) == 3
    mock.requests.clear()
    mock.train(searches=5, search_url=f"{mock.url}/search")
    assert len(mock.queries()) == 2
    assert not mock.queries() & first


def test_an_interrupted_call_resumes_and_blocks_no_other(acme, mock):
    other = acme.con.cursor()

    def interrupt(query, number):
        if len(mock.queries()) == 4:
            other.execute("CALL define_entity('other', ['other'])").fetchall()
            hubbub.cancel(other)
        return usual(query, number)

    mock.answer = interrupt
    with pytest.raises(duckdb.Error, match="cancelled"):
        mock.train()
    assert acme.value("SELECT count(*) FROM aspect_models") == 0
    finished = set(acme.value("SELECT list(DISTINCT query) FROM aspect_model_searches"))
    assert len(finished) == 3
    mock.answer, mock.requests = usual, []
    mock.train()
    assert not mock.queries() & finished
    assert acme.labels("search")["battery"]


def test_the_rate_is_limited(mock, clock):
    mock.train(searches=4, search_rate=0.5)
    assert clock.now == pytest.approx(2 * (len(mock.requests) - 1))


def test_429_is_retried_after_the_wait_it_asks_for(acme, mock, clock):
    refusal = (429, {"Retry-After": "30"}, "")
    mock.answer = lambda query, number: refusal if clock.now < 30 else usual(query, number)
    mock.train()
    assert None not in acme.labels("search").values()
    assert 30 <= clock.now < 31
    assert mock.requests[0].q == mock.requests[1].q


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (lambda *_: (429, {}, ""), "HTTP 429"),
        (lambda *_: (500, {}, ""), "HTTP 500"),
        (lambda *_: (200, {"Content-Length": "99"}, '{"res'), "IncompleteRead"),
        (lambda q, n: time.sleep(0.6) or usual(q, n), "timed out"),
        (lambda q, n: page(q, n, size=0, unresponsive_engines=[["a", "CAPTCHA"]]), "CAPTCHA"),
        (lambda q, n: page(q, 1, size=3, unresponsive_engines=[["a", "timeout"]]), "timeout"),
        (lambda q, n: (502, {}, "") if n > 1 else page(q, n, hits=4), "HTTP 502"),
    ],
)
def test_a_failed_search_is_unknown_and_is_retried(acme, mock, monkeypatch, answer, reason):
    if reason == "timed out":
        monkeypatch.setattr(searxng, "TIMEOUT_SECONDS", 0.3)
    mock.answer = only_for_price(answer)
    mock.train()
    assert acme.labels("search")["price"] is None
    assert acme.value("SELECT weight FROM aspect_model_labels WHERE phrase = 'price'") == 0
    assert reason in acme.notes
    mock.answer, mock.requests = usual, []
    mock.train()
    assert mock.queries() == {"acme price"}
    assert acme.labels("search")["price"] is False


@pytest.mark.parametrize(
    ("answer", "label", "pages"),
    [
        (lambda q, n: page(q, n, size=0), False, 1),
        (lambda q, n: page(q, 1, hits=1), False, 2),
        (lambda q, n: page(q, 1, hits=2), True, 2),
        (lambda q, n: page(q, n, size=1), False, searxng.MAX_PAGES),
        (lambda q, n: page(q, n, unresponsive_engines=[["a", "timeout"]]), False, 3),
        (lambda q, n: page(q, 1, hits=5, unresponsive_engines=[["a", "timeout"]]), True, 2),
        (lambda q, n: {"results": [{"title": None}, 3, {"title": "\ud83d acme price"}]}, True, 2),
    ],
)
def test_empty_repeated_and_odd_pages(acme, mock, answer, label, pages):
    mock.answer = only_for_price(answer)
    mock.train()
    assert acme.labels("search")["price"] is label
    assert sum(request.q == "acme price" for request in mock.requests) == pages


@pytest.mark.parametrize(
    ("reply", "message", "requests"),
    [
        ((403, {}, ""), "until json is listed under search: formats:", 1),
        ((401, {}, ""), "Put the login in search_url", 1),
        ((404, {}, ""), "Check the address", 1),
        ((200, {}, "<html>"), "did not answer in SearXNG's JSON", 1),
        ((302, {"Location": "/elsewhere?q=a&pageno=1"}, ""), "points to /elsewhere;", 1),
        ((429, {"Retry-After": "3600"}, ""), "pause of 3600 seconds", 1),
        ((503, {}, ""), r"searches on .* failed \(HTTP 503", 9),
    ],
)
def test_a_server_that_cannot_help_is_soon_given_up(acme, mock, reply, message, requests):
    mock.answer = lambda *_: reply
    with pytest.raises(duckdb.Error, match=message):
        mock.train()
    assert len(mock.requests) == requests
    assert acme.value("SELECT count(*) FROM aspect_models") == 0


def test_a_password_is_sent_but_not_stored(acme, mock):
    mock.train(search_url=mock.url.replace("//", "//ann:s%40cret@") + "/searx/", searches=1)
    assert mock.requests[0].headers["Authorization"] == "Basic YW5uOnNAY3JldA=="
    assert mock.requests[0].path == "/searx/search"
    for table in ("hubbub_runs", "aspect_model_searches"):
        assert "cret" not in str(acme.con.execute(f"FROM {table}").fetchall())


def test_a_keyword_is_never_a_search_command(acme, mock):
    acme.con.execute("CALL define_entity('acme', ['!!acme :fr', 'acme'])").fetchall()
    mock.train()
    assert "acme fr battery" in mock.queries()


def test_nothing_is_sent_without_external_access(acme, mock):
    acme.con.execute("SET enable_external_access = false")
    with pytest.raises(duckdb.Error, match="enable_external_access"):
        mock.train()
    assert not mock.requests


def test_bad_arguments_send_nothing(mock):
    for arguments, message in [
        ({"search_url": mock.url.removeprefix("http://")}, "a SearXNG server's address"),
        ({"search_url": mock.url.replace("http", "ftp")}, "a SearXNG server's address"),
        ({"search_rate": 0}, "above 0"),
        ({"searches": 0}, "from 1 to"),
        ({"titles": "tweets"}, "not both"),
    ]:
        with pytest.raises(duckdb.Error, match=message):
            mock.train(**arguments)
    assert not mock.requests
