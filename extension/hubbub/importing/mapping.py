"""Choose which columns hold a tweet's fields, from their names and a sample of their values."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from hubbub.errors import HubbubError
from hubbub.importing.layouts import CLOCK_NAMES, LAYOUTS, LINK_NAMES, NAMES
from hubbub.importing.options import FIELDS, Options
from hubbub.tweets.source import OPTIONAL
from hubbub_udfs.text.folding import fold_name

SAMPLE_RECORDS = 500
Sample = Mapping[str, Sequence[str]]  # each column's non-empty values in the first records

PLACEHOLDER = re.compile(r"\{([^{}|=]+)(?:\|(\w+)|=(\w+))?\}")
LONG_ID = re.compile(r"""[\s'"=]*\d{10,20}[\s'"]*""")
STATUS_LINK = re.compile(r"\S*(twitter|x)\.com/\S*status(es)?/\d+\S*")
PYTHON_BYTES = re.compile(r"""b(['"])[ -~]*\1""")
CLOCK = re.compile(r"\d{1,2}:\d\d")
DATE = re.compile(
    r"(?=.{4,45}$)(\w+,? )?(\d{1,4}[-/.年]\d{1,2}[-/.月]\d|\d{1,2}月\d|\d\d-\d\d \d\d:"
    r"|(\d{1,2}[ -])?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ -]\d+\b\W*(\d|$))",
    re.IGNORECASE,
)


class NoTweetsError(HubbubError):
    """A file, or a sheet of one, holds something other than tweets."""


@dataclass(frozen=True)
class Part:
    """A column's value within a template: filtered, or only tested for being `equals`."""

    column: str
    filter: str | None = None
    equals: str | None = None


Template = tuple[str | Part, ...]


@dataclass
class FieldMap:
    """For each field, the templates to try in turn; and what else is known of the file."""

    templates: dict[str, list[Template]] = field(default_factory=lambda: {f: [] for f in FIELDS})
    layouts: list[str] = field(default_factory=list)
    timezone: str | None = None
    exact_ids: bool = False  # whether a platform wrote the ids, so that none is rounded

    def describe(self) -> str:
        read = [f"{name}: {' or '.join(c)}" for name in FIELDS if (c := self.columns(name))]
        return "; ".join(self.layouts + read)

    def columns(self, *fields: str) -> list[str]:
        """The columns that these fields are read from."""
        parts = (part for name in fields for template in self.templates[name] for part in template)
        return list(dict.fromkeys(part.column for part in parts if isinstance(part, Part)))


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A column's name without case, spaces, punctuation and Traditional characters."""
    name = name if name.isascii() else fold_name(name)
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


USUAL = {name: [plain(word) for word in words.split()] for name, words in NAMES.items()}


def fields_named(names: Iterable[str], options: Options) -> set[str]:
    """The fields for which one of these is a usual name, or the name that the caller gave."""
    present = {plain(name) for name in names if len(name) < 100}
    given = {name: [plain(column)] for name, column in options.columns.items()}
    return {name for name, usual in (USUAL | given).items() if present.intersection(usual)}


def share(values: Sequence[str], matches: Callable[[str], object]) -> float:
    return sum(bool(matches(value.strip())) for value in values) / max(len(values), 1)


def map_fields(file: str, sample: Sample, options: Options, *, nested: bool) -> FieldMap:
    """Map a file's columns. Later `nested` records may hold paths that the sample lacks."""
    columns = {plain(name): name for name in reversed(list(sample))}
    # Of `id` and `_id`, each must find itself.
    columns |= {name: name for name in sample if name == plain(name)}
    result = FieldMap()
    for layout in LAYOUTS:
        if any(plain(marker) in columns for marker in layout.markers.split()):
            result.layouts.append(layout.name)
            result.timezone = result.timezone or layout.timezone
            for name, patterns in layout.templates.items():
                templates = (_template(pattern, columns, nested) for pattern in patterns)
                result.templates[name] += filter(None, templates)
    for name in FIELDS:
        if (given := options.columns.get(name)) is not None:
            column = given if given in sample else columns.get(plain(given))
            if column is None:
                raise NoTweetsError(
                    f"{file} has no column '{given}', which {name} := names. {_listing(sample)}"
                )
            result.templates[name] = [(Part(column),)]
            continue
        found = [columns[usual] for usual in USUAL[name] if usual in columns]
        if name == "id":
            found = _best_ids(found, sample)
            result.templates[name] += _ids_in_links(found, columns, sample)
        if name == "text":  # In a list of users, `tweets` is a count.
            found = [column for column in found if not _is_count(column, sample)]
        if name == "created_at":
            found = _best_times(found, sample)
            result.templates[name] += _dates_with_clocks(found, columns, sample)
        if not nested:
            # A table has one column for each field; its namesakes are kept as other columns.
            filled = [column for column in found if sample[column]] or found
            found = [] if name != "id" and _is_simple(result.templates[name]) else filled[:1]
        elif name in OPTIONAL and not found and not any(c.startswith(name) for c in sample):
            found = [name]
        result.templates[name] += [(Part(column),) for column in found]
    result.exact_ids = nested and bool(result.layouts)
    if not result.templates["text"]:
        raise NoTweetsError(
            f"{file} holds no tweets: no column is named like a tweet's text. {_listing(sample)} "
            "If one of them is the text, name it with text := '...'."
        )
    for column in result.columns("text"):
        if share(sample.get(column, ()), PYTHON_BYTES.fullmatch) > 0.5:
            result.templates["text"].insert(0, (Part(column, "python_bytes"),))
    return result


def guess_unnamed(sample: Sample) -> dict[str, str]:
    """The columns of a table without a header that look like ids, times and texts."""
    guesses = {}
    for name, pattern in (("id", LONG_ID.fullmatch), ("created_at", DATE.match)):
        if found := [column for column in sample if share(sample[column], pattern) > 0.5]:
            guesses[name] = found[0]
    words = {
        column: sum(len(value) for value in values if " " in value or not value.isascii())
        for column, values in sample.items()
        if column not in guesses.values()
    }
    if any(words.values()):
        guesses["text"] = max(words, key=words.__getitem__)
    return guesses


def _is_count(column: str, sample: Sample) -> bool:
    return plain(column) != "text" and share(sample[column], str.isdigit) == 1


def _is_simple(templates: Sequence[Template]) -> bool:
    return any(len(template) == 1 for template in templates)


def _template(pattern: str, columns: Mapping[str, str], nested: bool) -> Template | None:
    parts: list[str | Part] = []
    position = 0
    for match in PLACEHOLDER.finditer(pattern):
        column = columns.get(plain(match[1]), match[1] if nested else None)
        if column is None:
            return None
        parts += [pattern[position : match.start()], Part(column, match[2], match[3])]
        position = match.end()
    return tuple(filter(None, [*parts, pattern[position:]]))


def _best_ids(found: list[str], sample: Sample) -> list[str]:
    """Real ids come before row numbers and rounded ids."""
    return sorted(found, key=lambda column: share(sample[column], LONG_ID.fullmatch) < 0.5)


def _ids_in_links(ids: list[str], columns: Mapping[str, str], sample: Sample) -> list[Template]:
    """Read the id from the tweet's own link, where the id column is missing or damaged."""
    records = max(map(len, sample.values()), default=0)
    for name in LINK_NAMES.split():
        links = sample.get(column := columns.get(plain(name), ""), ())
        if len(links) > 0.9 * records and share(links, STATUS_LINK.fullmatch) == 1:
            linked = " ".join(links)
            intact = ids and share(sample[ids[0]], lambda id: len(id) > 9 and id in linked) > 0.9  # noqa: B023
            return [] if intact else [(Part(column, "status_id"),)]
    return []


def _best_times(found: list[str], sample: Sample) -> list[str]:
    """A date with a time of day comes first, and a time of day alone last."""

    def rank(column: str) -> int:
        values = sample[column]
        if share(values, DATE.match) > 0.5:
            return 0 if share(values, CLOCK.search) > 0.5 else 1
        return 0 if share(values, LONG_ID.fullmatch) > 0.5 else 2

    return sorted(found, key=rank)


def _dates_with_clocks(
    times: list[str], columns: Mapping[str, str], sample: Sample
) -> list[Template]:
    """Join a column of dates to a column of times of day."""
    if (
        not times
        or share(sample[times[0]], CLOCK.search)
        or not share(sample[times[0]], DATE.match)
    ):
        return []
    clocks = (columns[plain(name)] for name in CLOCK_NAMES.split() if plain(name) in columns)
    return [
        (Part(times[0]), " ", Part(clock))
        for clock in clocks
        if share(sample[clock], CLOCK.match) > 0.5
    ]


def _listing(sample: Sample) -> str:
    names = [f"'{name[:40]}'" for name in sample]
    more = ", ..." if len(names) > 30 else ""
    return f"Its columns are {', '.join(names[:30])}{more}." if names else "It has no columns."
