"""A client for SearXNG's JSON API, which contacts only the server that it is given."""

import json
import time
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3 import BaseHTTPResponse

from hubbub.errors import HubbubError
from hubbub.version import __version__

TIMEOUT_SECONDS = 20.0
RETRIES = 2
BACKOFF_SECONDS = 2.0
PASSING_STATUSES = frozenset([400, 408, 429, *range(500, 600)])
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
        headers = {"Accept": "application/json"} | urllib3.make_headers(
            user_agent=f"hubbub/{__version__}",
            basic_auth=unquote(login) or None,
            basic_auth_encoding="utf-8",
        )
        proxy = None if proxy_bypass(host) else getproxies().get(parts.scheme)
        self._http = (
            urllib3.ProxyManager(proxy, headers=headers)
            if proxy
            else urllib3.PoolManager(headers=headers)
        )
        self._interval, self._next_at = 1 / rate, 0.0
        self._check_cancelled = check_cancelled
        wait = self._wait

        class Retry(urllib3.Retry):
            def sleep(self, response: BaseHTTPResponse | None = None) -> None:
                """urllib3's own wait could not be cancelled, and would ignore the rate."""
                asked = response and self.get_retry_after(response)
                wait(asked or self.get_backoff_time())

        self._retry = Retry(
            RETRIES,
            status_forcelist=PASSING_STATUSES,
            backoff_factor=BACKOFF_SECONDS,
            raise_on_status=False,
        )

    def search(self, query: str, lang: str, wanted: int) -> Result:
        """The titles of the top results. Paging ends at a page that brings nothing new."""
        titles: dict[str, str] = {}
        failure = None
        for page in range(1, MAX_PAGES + 1):
            try:
                reply = self._page(q=query, language=lang, pageno=str(page), format="json")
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

    def _page(self, **parameters: str) -> dict[str, Any]:
        self._wait(0)
        try:
            with self._http.request(
                "GET",
                f"{self.url}/search",
                fields=parameters,
                retries=self._retry,
                redirect=False,
                timeout=TIMEOUT_SECONDS,
                preload_content=False,
            ) as response:
                if response.status != 200:
                    raise self._explain(response)
                body = response.read(MAX_REPLY_BYTES)
                response.read(1)  # This notices a reply that was cut short.
        except urllib3.exceptions.HTTPError as error:
            raise _PassingError(str(getattr(error, "reason", error))) from None
        try:
            reply = json.loads(body)
        except ValueError:
            reply = None
        if not (isinstance(reply, dict) and isinstance(reply.get("results"), list)):
            raise HubbubError(f"{self.url} did not answer in SearXNG's JSON. Check search_url.")
        return reply

    def _wait(self, seconds: float) -> None:
        """So long, and until the rate allows another request."""
        if seconds > MAX_RETRY_AFTER:
            raise HubbubError(
                f"{self.url} asks for a pause of {seconds:.0f} seconds. "
                "Call again after that; finished searches are kept."
            )
        until = max(self._next_at, time.monotonic() + seconds)
        self._check_cancelled()
        while (left := until - time.monotonic()) > 0:
            time.sleep(min(left, _CANCEL_POLL_SECONDS))
            self._check_cancelled()
        self._next_at = time.monotonic() + self._interval

    def _explain(self, response: BaseHTTPResponse) -> Exception:
        status = f"HTTP {response.status} {response.reason}"
        if response.status == 429:
            return _PassingError(f"{status}; lower search_rate, or switch off the server's limiter")
        if response.status in PASSING_STATUSES:
            return _PassingError(status)
        advice = {
            401: "Put the login in search_url, as in 'https://name:password@host'.",
            403: "SearXNG does so until json is listed under search: formats: in its settings.yml.",
        }.get(response.status, f"Check the address, {_EXAMPLE}.")
        if location := response.headers.get("Location"):
            advice = f"It points to {location.partition('?')[0]}; pass that if you trust it."
        return HubbubError(f"{self.url} answered {status}. {advice}")
