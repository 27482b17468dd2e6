"""Renders the report. Everything that comes from the data is escaped by the template engine."""

import base64
import hashlib
from datetime import date
from functools import cache
from importlib.resources import files
from xml.sax.saxutils import unescape

import duckdb
import jinja2
import vl_convert
from altair import VEGALITE_VERSION
from markupsafe import Markup

from hubbub.report import charts, sections
from hubbub.report.analyses import analyse
from hubbub.version import __version__

_LONGEST_POST = 420


def render(
    connection: duckdb.DuckDBPyConnection,
    entity: str,
    period: str,
    grain: str | None = None,
    timezone: str | None = None,
) -> str:
    """Run what analyses are needed, and return the report as HTML."""
    results = analyse(connection, entity, period, grain, timezone)
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("hubbub.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "count": "{:,}".format,
        "percent": _percent,
        "when": _when,
        "post": _post,
    }
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.globals |= {"LANGUAGES": charts.LANGUAGES, "COLOURS": charts.LANGUAGE_COLOURS}
    script = _script()
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return environment.get_template("report.html").render(
        results=results,
        script=Markup(script),
        script_digest=digest,
        version=__version__,
        **sections.arrange(results),
    )


@cache
def _script() -> str:
    """Vega, Vega-Lite and Vega-Embed, then our few lines that call them."""
    major, minor, _ = VEGALITE_VERSION.split(".")
    draw = files("hubbub.report").joinpath("templates", "draw.js").read_text(encoding="utf-8")
    return vl_convert.javascript_bundle(draw, vl_version=f"{major}.{minor}")


def _percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def _when(moment: date, unit: str = "day") -> str:
    day = f"{moment.day} {moment:%b %Y}"
    spellings = {
        "hour": f"{day}, {moment:%H:%M}",
        "day": day,
        "week": f"Week of {day}",
        "quarter": f"Q{(moment.month + 2) // 3} {moment.year}",
        "year": f"{moment.year}",
    }
    return spellings.get(unit, f"{moment:%B %Y}")


def _post(text: str) -> str:
    """Twitter's exports spell & as &amp;. The result is plain text, which the template escapes."""
    text = unescape(text)
    return text if len(text) <= _LONGEST_POST else text[:_LONGEST_POST].rstrip() + "…"
