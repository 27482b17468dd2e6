"""Choose which columns hold a tweet's fields: those that the caller or a layout names, then those
with the usual names, and last the only ones whose values fit."""

import re
from collections.abc import Sequence

from hubbub.db.executor import literal
from hubbub.importing import columns
from hubbub.importing.columns import CLOCK, DATE, LONG_ID, USUAL, Sample, named, plain, share
from hubbub.importing.fields import FieldMap
from hubbub.importing.layouts import BEIJING, NAMES
from hubbub.importing.options import FIELDS, Options
from hubbub.importing.readers import NoTweetsError, Records

STATUS_LINK = re.compile(r"\S*(twitter|x)\.com/\S*status(es)?/\d+\S*")
ANSWER = re.compile("(comment|(?<!in)repl|answer|respon|评论|回复|追评)(?!.*(name|desc))")
# The least ids that hold their time, and the names of long ids that do not.
TWITTER_IDS, WEIBO_IDS = 10**16, 3 * 10**15
OTHER_IDS = re.compile("comment|review|aweme|cid")
ONE_DATE = "give all rows one date, like created_at := '2024-03-01'"


def map_fields(records: Records, options: Options) -> list[FieldMap]:
    """One map; or two, where each row of a table holds a post and a comment on it."""
    sample, given = records.sample, {}
    for field, name in options.columns.items():
        if not (found := [name] if name in sample else named([plain(name)], sample)):
            raise _refusal(records, f"has no column '{name}', which {field} := names.")
        given[field] = found[0]
    own = columns.comment_columns(sample) if records.keys is None else []
    posts = {column: sample[column] for column in sample if column not in own}
    comments = {column: sample[column] for column in own}
    if not own or "text" in given:
        return [_map(records, comments if given.get("text") in own else posts, given, options)]
    # A comment with no time of its own gets its post's.
    comments |= {each: sample[each] for each in columns.times(comments) or columns.times(posts)}
    second = _map(records, comments, {f: c for f, c in given.items() if c in comments}, options)
    try:
        first = _map(records, posts, {f: c for f, c in given.items() if c in posts}, options)
    except NoTweetsError:
        second.ignored += columns.texts_named(USUAL["text"], posts)[:1]
        return [second]
    second.name += " [comments]"
    second.unused = [column for column in second.unused if column not in first.used["text"]]
    first.unused = [column for column in first.unused if column in posts]
    return [first, second]


def _map(records: Records, sample: Sample, given: dict[str, str], options: Options) -> FieldMap:
    fields = FieldMap(records, sample)
    for layout in fields.layouts:
        for field, templates in layout.templates.items():
            for each in templates if field.replace("title", "text") not in given else ():
                fields.add_template(field, each)
    # A key that is null in some records may hold an object in others.
    parents = {path.rpartition(".")[0] for path in sample} if fields.nested else set()
    sample = {name: values for name, values in sample.items() if name not in parents}
    found = {field: named(USUAL[field], sample) for field in FIELDS}
    found["text"] = columns.texts_named(USUAL["text"], sample)
    found |= {field: [column] for field, column in given.items()}
    for field in ("text", "author", "lang", "retweet_of"):
        may_come = fields.nested and field != "text" and field not in parents
        fields.add(field, found[field] or [field] * may_come)
    # A title that many rows share, or that stands beside a comment, is their parent's.
    titles, texts = fields.values("title"), fields.values("text")
    is_shared = len(set(titles)) < 0.8 * min(len(titles), len(set(texts)))
    if is_shared or named(columns.OF_COMMENTS["text"], fields.used["text"]):
        fields.choices["title"], fields.used["title"] = [], []
    rest = {k: v for k, v in sample.items() if ".0." not in k and k not in fields.used["author"]}
    texts = [] if fields.used["text"] else columns.possible_texts(rest, records.has_header)
    fields.add("text", texts if len(texts) == 1 or not records.has_header else [])
    times = found["created_at"] or columns.possible_times(rest)
    if "id" in given:
        fields.add("id", found["id"])
    else:
        unnamed = [
            k for k in sample if share(sample[k], LONG_ID.fullmatch) > 0.5 and k not in times[:1]
        ]
        _add_id(fields, found["id"] if records.has_header else unnamed[:1])
    _judge_ids(fields)
    if found["created_at"] or not records.has_header:
        _add_time(fields, times[: None if found["created_at"] else 1], options)
    else:  # A tweet's id is surer than a column of unknown name.
        has_tweet_ids = fields.least_timed_id and fields.named("tweet_id status_id id_str")
        _add_time(fields, times if len(times) == 1 and not has_tweet_ids else [], options)

    missing = []
    if not fields.used["text"] and not fields.used["title"]:
        missing.append(f"{_which(texts)} the text: name it with text := '...'.")
    if not fields.choices["created_at"] and not fields.least_timed_id:
        missing.append(
            f"{_which(times)} the time: name it with created_at := '...', or {ONE_DATE}."
        )
    if missing:
        raise _refusal(records, f"cannot be imported as it is. {' '.join(missing)}")
    used = {column for field in FIELDS[1:] for column in fields.used[field]}
    used.update(
        k for k in fields.used["id"] if fields.nested or fields.value(k) == fields.choices["id"][0]
    )
    fields.unused = [column for column in records.sample if column not in used]
    if "text" not in given:
        fields.ignored = [each for each in fields.unused if _holds_other_posts(fields, each)]
    return fields


def _add_id(fields: FieldMap, found: list[str]) -> None:
    """Real ids come before row numbers and rounded ids, and those of a post's parent last."""
    sample, texts = fields.sample, fields.values("text")

    def rank(column: str) -> tuple[bool, bool]:
        ids = sample[column]
        repeats = len(set(ids)) * len(texts) < 0.9 * len(set(texts)) * len(ids)
        return repeats, share(ids, LONG_ID.fullmatch) < 0.5

    found = sorted(found, key=rank)
    # The tweet's own link has its id, where the id column is missing or damaged.
    for column in fields.named(NAMES["columns"]["links"]):
        links = sample[column]
        if len(links) > 0.9 * len(texts) and share(links, STATUS_LINK.fullmatch) == 1:
            fields.least_timed_id, linked = TWITTER_IDS, set(re.findall(r"\d{10,}", str(links)))
            if not found or share(sample[found[0]], linked.__contains__) <= 0.9:
                fields.add_template("id", f"{{{plain(column)}|status_id}}")
            break
    fields.add("id", found)


def _judge_ids(fields: FieldMap) -> None:
    if share(fields.values("id"), re.compile(r"\D*\d{16,19}\D*").fullmatch):
        name = next(plain(each) for each in fields.used["id"] if each in fields.sample)
        if not OTHER_IDS.search(name) and not fields.named("account.acct"):
            is_weibo = fields.timezone == BEIJING or name == "mid"
            fields.least_timed_id = WEIBO_IDS if is_weibo else TWITTER_IDS


def _add_time(fields: FieldMap, found: list[str], options: Options) -> None:
    """A date with a time of day comes first, and what looks like no date last."""
    sample, texts = fields.records.sample, len(fields.values("text"))

    def rank(column: str) -> int:
        values = sample[column]
        if share(values, DATE.match) > 0.5:
            return 0 if share(values, CLOCK.search) > 0.5 else 1
        return 0 if share(values, re.compile(r"\d{10,19}(\.\d+)?").fullmatch) > 0.5 else 2

    # Of two such columns, one may be filled only in the rows of replies.
    found = sorted(found, key=lambda k: (rank(k), abs(len(sample[k]) - texts) > texts / 5))
    if options.one_date and not fields.choices["created_at"] and all(rank(k) == 2 for k in found):
        fields.choices["created_at"].append(literal(options.one_date))
        fields.timezone, fields.is_undated = None, True
        return
    for clock in fields.named(NAMES["columns"]["clocks"]) if found and rank(found[0]) == 1 else ():
        if share(fields.sample[clock], CLOCK.match) > 0.5:
            fields.add_template("created_at", f"{{{plain(found[0])}}} {{{plain(clock)}}}")
    fields.add("created_at", found)


def _holds_other_posts(fields: FieldMap, column: str) -> bool:
    values = fields.sample.get(column, ())
    is_likely = ANSWER.search(plain(column)) or len(set(values)) > 2 * len(
        set(fields.values("text"))
    )
    return (
        bool(is_likely)
        and column not in fields.used["title"]
        and share(values, columns.is_prose) > 0.5
    )


def _which(candidates: Sequence[str]) -> str:
    listed = " or ".join(f"'{each}'" for each in candidates)
    return f"{listed} could be" if candidates else "No column looks like"


def _refusal(records: Records, cause: str) -> NoTweetsError:
    names = [f"'{name[:40]}'" for name in records.sample]
    listing = ", ".join(names[:60]) + ", ..." * (len(names) > 60)
    return NoTweetsError(f"{records.name} {cause} Its columns are {listing or 'none'}.")
