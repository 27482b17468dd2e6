"""Where a file has each of a tweet's fields, put as SQL."""

import re
from collections import defaultdict
from collections.abc import Sequence

from hubbub.db.executor import literal
from hubbub.importing.columns import Sample, named, plain, share
from hubbub.importing.layouts import LAYOUTS
from hubbub.importing.options import FIELDS
from hubbub.importing.readers import Records

PLACEHOLDER = re.compile(r"\{([^{}|=!]+)(?:([|=!])([^{}]*))?\}|[^{]+")
# What tools make of a whole column, by the macro that undoes it.
QUOTINGS = {
    "python_bytes": re.compile(r"""b(['"])[ -~]*\1"""),
    "json_string": re.compile(r'"([^"\\]|\\.)*+"'),
}


class FieldMap:
    """For each field, the expressions to try in turn; and what else is known of the file."""

    def __init__(self, records: Records, sample: Sample) -> None:
        """The fields are sought in `sample`, which may be only a part of the records' own."""
        self.name, self.records, self.sample = records.name, records, sample
        self.nested = records.keys is not None
        self.choices: defaultdict[str, list[str]] = defaultdict(list)
        self.used: defaultdict[str, list[str]] = defaultdict(list)
        self.cells = {} if self.nested else {name: f"c{n}" for n, name in enumerate(records.sample)}
        present = set(map(plain, records.sample))
        self.layouts = [each for each in LAYOUTS if present & set(map(plain, each.markers.split()))]
        self.timezone = next((each.timezone for each in self.layouts if each.timezone), None)
        self.least_timed_id: int | None = None  # from which size on its ids hold their time
        self.is_undated = False
        self.unused: list[str] = []
        self.ignored: list[str] = []  # unused columns that seem to hold other posts

    def named(self, names: str) -> list[str]:
        return named(map(plain, names.split()), self.sample)

    def values(self, field: str) -> list[str]:
        columns = dict.fromkeys(self.used[field])
        return [value for column in columns for value in self.sample.get(column, ())]

    def add(self, field: str, found: Sequence[str]) -> None:
        """A table has one column for each field but the id; its namesakes are other columns."""
        if not self.nested and field != "id":
            found = ([column for column in found if self.sample.get(column)] or found)[:1]
        self.choices[field] += map(self.value, found)
        self.used[field] += found

    def add_template(self, field: str, template: str) -> None:
        """Later JSON records may hold paths that the sample lacks. A table's rows may not."""
        parts, used = [], []
        for match in PLACEHOLDER.finditer(template):
            paths = (match[1] or "").split()
            found = [each for path in paths for each in self.named(path) or [path] * self.nested]
            value = f"coalesce({', '.join([*map(self.value, found), 'NULL'])})"
            if not paths:
                parts.append(literal(match[0]))
            elif match[2] in ("=", "!"):
                test = f"regexp_full_match(coalesce({value}, ''), {literal('(?s)' + match[3])})"
                parts.append(f"if({'NOT ' * (match[2] == '!')}{test}, '', NULL)")
            elif found:
                parts.append(f"hubbub_{match[3]}({value})" if match[2] else value)
                used += [each for each in found if each in self.sample] or found
            else:
                return
        self.choices[field].append(" || ".join(parts))
        self.used[field] += used

    def cell(self, column: str) -> str:
        return self.cells.setdefault(column, f"cells[{len(self.cells) + 1}]")

    def value(self, column: str) -> str:
        value, values = f"nullif({self.cell(column)}, '')", self.sample.get(column, ())
        for macro, pattern in QUOTINGS.items():
            if share(values, pattern.fullmatch) > 0.5:
                return f"coalesce(hubbub_{macro}({value}), {value})"
        is_escaped = sum(r"\n" in each for each in values) > 1 and "\n" not in "".join(values)
        return f"hubbub_escaped_lines({value})" if is_escaped and not self.nested else value

    def sql(self, field: str) -> str:
        choices = ", ".join(dict.fromkeys(self.choices[field]))
        return f"coalesce({choices})" if choices else "NULL::VARCHAR"

    def describe(self) -> str:
        parts = [each.name for each in self.layouts]
        for field in ("title", *FIELDS):
            if present := dict.fromkeys(each for each in self.used[field] if each in self.sample):
                parts.append(f"{field}: {' or '.join(present)}")
        return "; ".join(filter(None, [*parts, self.records.encoding]))
