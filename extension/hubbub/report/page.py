"""Renders the report. Everything that comes from the data is escaped by the template engine."""

import base64
import hashlib
import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from typing import Any

import duckdb
import jinja2
from markupsafe import Markup

from hubbub.db.executor import Executor
from hubbub.prose import counted, listed
from hubbub.report import charts, events, evidence, viewpoints, wording
from hubbub.report.analyses import Findings, analyse
from hubbub.report.caveats import caveats
from hubbub.report.lists import Lists
from hubbub.report.quoting import Quoting
from hubbub.report.scope import Scope, overlap, settle
from hubbub.results.call import call_on
from hubbub.tweets.periods import local_time
from hubbub.version import __version__
from hubbub_udfs.text.languages import BY_CODE

_PRINTED_POSTS = 3
# A language has viewpoints in the page if it has this many posts, or this share of the largest's.
_LEAST_POSTS, _LEAST_SHARE = 50, 0.05


def render(
    connection: duckdb.DuckDBPyConnection,
    entity: str,
    period: str,
    grain: str | None = None,
    timezone: str | None = None,
    *,
    rivals: Sequence[str] = (),
    baseline: str | None = None,
    mask_profanity: bool = False,
    mask_handles: bool = False,
) -> str:
    """Run what analyses are needed, and return the report as HTML."""
    others = [rivals] if isinstance(rivals, str) else rivals
    with Executor(connection).aside() as executor, _each_note_once():
        scope = settle(executor, [entity, *others], period, grain, timezone)
        findings = analyse(executor, scope, baseline)
        with call_on(executor.connection) as call:
            posts = evidence.gather(call, scope, findings)
        lists = Lists(executor, scope, findings, posts)
        names = [name for each in scope.entities for name in (each.name, *each.names)]
        quoting = Quoting(names, mask_profanity, mask_handles, posts.usages)
        del posts
        return _template().render(_contents(executor, scope, findings, lists, quoting))


def _contents(
    executor: Executor, scope: Scope, findings: Findings, lists: Lists, quoting: Quoting
) -> dict[str, Any]:
    sizes = {code: lists.tally(evidence.key("language", code)).posts for code in BY_CODE}
    present = sorted(filter(sizes.__getitem__, sizes), key=lambda code: -sizes[code])
    least = min(_LEAST_POSTS, _LEAST_SHARE * max(sizes.values()))
    languages = [code for code in present if sizes[code] >= least]
    held = viewpoints.Viewpoints(executor, scope, lists, quoting, languages)
    spikes = events.within(scope, findings.spikes)
    named, all_events = events.largest(spikes, lists)
    examples = executor.table("report/examples", examples=_PRINTED_POSTS).to_pylist()

    def packed() -> dict[str, Any]:
        """Called last, when every figure has linked its list."""
        data = lists.pack(quoting)
        text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
        return {"size": data["size"], "json": Markup(text.replace("<", r"\u003c"))}

    return {
        "scope": scope,
        "dates": scope.cut(scope.dates(scope.first, scope.last)),
        "dates_of": {side: scope.dates(*ends) for side, *ends in executor.rows("report/sides")},
        "found": findings,
        "lists": lists,
        "quoting": quoting,
        "units": scope.units(scope.unit),
        "periods": scope.units(scope.grain),
        "languages": languages,
        "colours": dict(zip(present, charts.LANGUAGE_COLOURS, strict=False)),
        "events": named,
        "all_events": all_events,
        "sides_of_change": evidence.sides_of_change(scope, findings),
        "caveats": caveats(scope, findings, lists, spikes, languages),
        "examples": viewpoints.grouped(examples, "list"),
        "viewpoints": held,
        "peaks": events.peaks(scope, lists, held),
        "day_of": lambda moment: wording.day(local_time(moment, scope.period.timezone)),
        "packed": packed,
    }


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("hubbub.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "number": "{:,}".format,
        "counted": counted,
        "listed": listed,
        "css": "{:.2%}".format,
        "overlap": overlap,
        "percent": wording.percent,
        "times": wording.times,
        "stretch": wording.stretch,
        "tick": wording.tick,
        "language": wording.language_name,
    }
    script = files("hubbub.report").joinpath("templates", "page.js").read_text(encoding="utf-8")
    environment.globals |= {
        "charts": charts,
        "key": evidence.key,
        "aspect_key": evidence.aspect_key,
        "differences": viewpoints.differences,
        "script": Markup(script),
        "script_digest": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "version": __version__,
    }
    return environment.get_template("report.html")


@contextmanager
def _each_note_once() -> Iterator[None]:
    """The procedures' notes are for the analyst, and several procedures give the same ones."""
    seen: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        is_seen = record.getMessage() in seen
        seen.add(record.getMessage())
        return not is_seen

    logging.getLogger("hubbub").addFilter(is_new)
    try:
        yield
    finally:
        logging.getLogger("hubbub").removeFilter(is_new)
