"""Labels from web search (Das and Kannan, section 2.4). Each search is stored as it finishes."""

import re
import zlib
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from hubbub.aspects.labels.examples import Examples
from hubbub.aspects.labels.searxng import Result, Searxng
from hubbub.errors import HubbubError
from hubbub.results.call import Call
from hubbub_udfs.aspects.titles import TOP_TITLES, TitleIndex, is_aspect
from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.languages import BY_CODE, by_script

MAX_SEARCHES = 100_000
# After this many fruitless failures in a row, the server is taken to be down.
MAX_FAILURES = 3
# To SearXNG, a word that starts with ! : ? or < picks an engine, a language or a time limit.
_NOT_WORDS = re.compile(r"(?<!\S)[!:?<@#$-]+|\*")

Query = tuple[str, str]
"""The words to search for, and their language."""


def connect(call: Call, url: str, rate: float) -> Searxng:
    if not call.sql.setting("enable_external_access"):
        raise HubbubError(
            "search_url cannot be used: this database's settings (enable_external_access) "
            "forbid it. Pass a table as titles or labels instead."
        )
    return Searxng(url, rate, call.progress.check_cancelled)


def apply(call: Call, examples: Examples, server: Searxng, searches: int) -> None:
    """Search for some of the phrases. Call this outside a transaction."""
    rows = _chosen(examples, searches)
    phrases = examples.phrases(rows)
    langs = examples.found.columns["lang"][rows].tolist()
    queries = [_query(examples, phrase, lang) for phrase, lang in zip(phrases, langs, strict=True)]
    results = _results(call, server, queries)

    titles = pa.array([title for result in results for title in result.titles], pa.string())
    searched_for = np.repeat(np.arange(len(rows)), [len(result.titles) for result in results])
    named = examples.entity.selects(titles)
    index = TitleIndex(titles, examples.entity.names, examples.found.subject.preset.pooling)
    holders = {lang: index.holding(phrases, BY_CODE[lang]) for lang in set(langs)}
    labels = [
        _label(int((named & (searched_for == number))[holders[lang][number]].sum()), result)
        for number, (lang, result) in enumerate(zip(langs, results, strict=True))
    ]
    if failures := [r.failure for r, label in zip(results, labels, strict=True) if label is None]:
        account = f"{len(failures):,} of {len(rows):,} searches on {server.url} failed"
        reason = f"({failures[0]})"
        if len(failures) == len(rows):
            raise HubbubError(f"{account} {reason}. Check the server, then call again.")
        call.notes.add(f"{account} {reason}, and gave no label. Call again to retry only those.")
    examples.give("search", rows, labels)


def _label(hits: int, result: Result) -> bool | None:
    """A failed search counts only if it had found enough whatever the missing titles say."""
    if result.failure:
        return is_aspect(hits, TOP_TITLES) or None
    return is_aspect(hits, len(result.titles))


def _chosen(examples: Examples, count: int) -> Ints:
    """A sample in proportion to diversity. A larger one holds a smaller, so none is wasted."""
    rows = examples.open_rows
    draws = np.array([zlib.crc32(phrase.encode()) + 1 for phrase in examples.phrases(rows)])
    return rows[
        np.argsort(draws / examples.found.columns["diversity"][rows], kind="stable")[:count]
    ]


def _query(examples: Examples, phrase: str, lang: str) -> Query:
    names = examples.entity.keywords if examples.found.subject.preset.searches_by_name else ()
    names = () if examples.entity.is_everything else names
    # Titles are matched by keyword, so the query uses one: the first in the phrase's script.
    name = min(names, key=lambda name: by_script(name).script != BY_CODE[lang].script, default="")
    return " ".join(_NOT_WORDS.sub("", f"{name} {phrase}").split()), lang


def _results(call: Call, server: Searxng, queries: Sequence[Query]) -> list[Result]:
    """Stored results, or else new ones. Earlier failures go last, so they cannot block the rest."""
    stored = call.sql.rows(
        "labels/stored_searches", search_url=server.url, queries=[words for words, _ in queries]
    )
    known = {(words, lang): Result(titles, failure) for words, lang, titles, failure in stored}
    due = [query for query in dict.fromkeys(queries) if query not in known or known[query].failure]
    failures = 0
    for done, query in enumerate(sorted(due, key=known.__contains__)):
        call.progress.stage("Searching the web", len(due))
        call.progress.advance(done)
        known[query] = titles, failure = server.search(*query, TOP_TITLES)
        with call.transaction():
            words, lang = query
            call.sql.execute(
                "labels/store_search",
                search_url=server.url,
                query=words,
                lang=lang,
                titles=titles or [None],
                failure=failure,
            )
        failures = failures + 1 if failure and not titles else 0
        if failures == MAX_FAILURES:
            return [known.get(each, Result([], failure)) for each in queries]
    return [known[query] for query in queries]
