"""A client for SearXNG's JSON API, which contacts only the server that it is given."""

import base64
import http.client
import json
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import unquote, urlencode, urlsplit

from hubbub.errors import HubbubError
from hubbub.version import __version__

TIMEOUT_SECONDS = 20.0
# The waits before each retry, unless the server's Retry-After asks for longer.
RETRY_SECONDS = (1.0, 4.0)
MAX_RETRY_AFTER = 60
# The API has no page size. Engines give about ten results a page, and pages overlap.
MAX_PAGES = 10
MAX_REPLY_BYTES = 10_000_000
_CANCEL_POLL_SECONDS = 0.05
_EXAMPLE = "as in search_url := 'http://localhost:8888'"


class Result(NamedTuple):
    """With a `failure`, the titles are only those found in spite of it."""

    titles: list[str]
    failure: str | None


class _PassingError(Exception):
    """A request failed in a way that a later one may not."""


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class Searxng:
    def __init__(self, url: str, rate: float, check_cancelled: Callable[[], None]) -> None:
        """`rate` is in requests a second."""
        try:
            parts = urlsplit(url.strip())
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid:
            raise HubbubError(f"search_url must be a SearXNG server's address, {_EXAMPLE}.")
        if not rate > 0:
            raise HubbubError(f"search_rate is {rate}; it must be above 0 requests a second.")
        login, _, host = parts.netloc.rpartition("@")
        self.url = f"{parts.scheme}://{host}{parts.path.rstrip('/').removesuffix('/search')}"
        """The address without a password, fit to store and to show."""
        self._headers = {"User-Agent": f"hubbub/{__version__}", "Accept": "application/json"}
        if login:
            token = base64.b64encode(unquote(login).encode()).decode()
            self._headers["Authorization"] = f"Basic {token}"
        self._opener = urllib.request.build_opener(_NoRedirects)
        self._interval, self._next_at = 1 / rate, 0.0
        self._check_cancelled = check_cancelled

    def search(self, query: str, lang: str, wanted: int) -> Result:
        """The titles of the top results. Paging ends at a page that brings nothing new."""
        titles: dict[str, str] = {}
        failure = None
        for page in range(1, MAX_PAGES + 1):
            try:
                reply = self._page(q=query, language=lang, pageno=page, format="json")
            except _PassingError as error:
                return Result(list(titles.values()), str(error))
            if silent := reply.get("unresponsive_engines"):
                failure = f"unresponsive engines: {json.dumps(silent)[:200]}"
            before = len(titles)
            for result in reply["results"]:
                if isinstance(result, dict) and isinstance(title := result.get("title"), str):
                    # JSON can hold half a surrogate pair, and DuckDB cannot.
                    title = title.encode(errors="replace").decode()
                    titles.setdefault(str(result.get("url") or title), title)
            if len(titles) >= wanted:
                return Result(list(titles.values())[:wanted], None)
            if len(titles) == before:
                break
        return Result(list(titles.values()), failure)

    def _page(self, **parameters: str | int) -> dict[str, Any]:
        url = f"{self.url}/search?{urlencode(parameters)}"
        for wait in RETRY_SECONDS:
            try:
                return self._request(url)
            except _PassingError:
                self._hold_off(wait)
        return self._request(url)

    def _request(self, url: str) -> dict[str, Any]:
        self._check_cancelled()
        while (left := self._next_at - time.monotonic()) > 0:
            time.sleep(min(left, _CANCEL_POLL_SECONDS))
            self._check_cancelled()
        self._hold_off(self._interval)
        request = urllib.request.Request(url, headers=self._headers)
        try:
            with self._opener.open(request, timeout=TIMEOUT_SECONDS) as response:
                body = response.read(MAX_REPLY_BYTES)
                if response.length and len(body) < MAX_REPLY_BYTES:
                    raise _PassingError("the reply was cut short")
        except urllib.error.HTTPError as error:
            with error:
                raise self._explain(error) from None
        except (OSError, http.client.HTTPException, UnicodeError) as error:
            raise _PassingError(str(getattr(error, "reason", error))) from None
        try:
            reply = json.loads(body)
        except ValueError:
            reply = None
        if not (isinstance(reply, dict) and isinstance(reply.get("results"), list)):
            raise HubbubError(f"{self.url} did not answer in SearXNG's JSON. Check search_url.")
        return reply

    def _hold_off(self, seconds: float) -> None:
        self._next_at = max(self._next_at, time.monotonic() + seconds)

    def _explain(self, error: urllib.error.HTTPError) -> Exception:
        status = f"HTTP {error.code} {error.reason}"
        if (after := error.headers.get("Retry-After", "")).isdecimal():
            if int(after) > MAX_RETRY_AFTER:
                return HubbubError(
                    f"{self.url} answered {status}, and asks for a pause of {after} seconds. "
                    "Call again after that; finished searches are kept."
                )
            self._hold_off(int(after))
        if error.code == 429:
            return _PassingError(f"{status}; lower search_rate, or switch off the server's limiter")
        if error.code in (400, 408) or error.code >= 500:
            return _PassingError(status)
        advice = {
            401: "Put the login in search_url, as in 'https://name:password@host'.",
            403: "SearXNG does so until json is listed under search: formats: in its settings.yml.",
        }.get(error.code, f"Check the address, {_EXAMPLE}.")
        if location := error.headers.get("Location"):
            advice = f"It points to {location.partition('?')[0]}; pass that if you trust it."
        return HubbubError(f"{self.url} answered {status}. {advice}")
