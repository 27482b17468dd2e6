"""What a column can hold, judged by its name or by a sample of its values."""

import re
import time
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, product

from hubbub.importing.dates import MONTH
from hubbub.importing.layouts import NAMES
from hubbub.importing.options import FIELDS
from hubbub_udfs.text.folding import fold_name

Sample = Mapping[str, Sequence[str]]  # each column's non-empty values in the first records

LONG_ID = re.compile(r"""[\s'"=]*\d{10,20}[\s'"]*""")
COUNT = re.compile(r"[-\d.,]+[kKmM万]?|True|False")
CLOCK = re.compile(r"\d{1,2}:\d\d")
DATE = re.compile(
    r"(?=.{4,70}$)(Reviewed in .* on |\w+[,:]? )?"
    r"(\d{1,4}[-/.年년] ?\d{1,2}[-/.月월] ?\d|\d{1,2}月\d|\d\d-\d\d \d\d:"
    rf"|(\d\d?(\.|th| de)?[ -])?{MONTH.pattern}\.?( de)?[ -]\d+\b\W*(\d|$))",
    re.IGNORECASE,
)
# Three words, or six characters of a script without spaces. A list or an object is not prose.
PROSE = re.compile(r"(?!\[['\"{]|\{)((.*?[^\W\d]\S*\s){2}.*?[^\W\d]|(.*?[\u0e00-\u9fff]){6})", re.S)
PROSE_SHARE = 0.3  # Most reviews of an app are a word or two.
FIRST_TWEET_SECOND = 1_142_899_200
# Words in the name of a time other than that of posting.
OTHER_TIME = re.compile(
    "id$|user|author|account|join|scrap|crawl|collect|fetch|retriev|export|repl|respon|last"
    "|video|order|purchase|采集|抓取|爬取|注册|购买"
)
CHANGE_TIME = re.compile("updat|modif|edit|更新")


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A column's name without case, spaces, punctuation and Traditional characters."""
    name = name if name.isascii() else fold_name(name)
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def _names(kind: dict[str, str], field: str) -> list[str]:
    made = map("".join, product(kind["kinds"].split(), NAMES["endings"].get(field, "").split()))
    return list(dict.fromkeys(map(plain, [*kind.get(field, "").split(), *made])))


OF_POSTS = {field: _names(NAMES["post"], field) for field in FIELDS}
OF_COMMENTS = {field: _names(NAMES["comment"], field) for field in FIELDS}
OF_A_POST = re.compile("|".join(map(plain, NAMES["post"]["kinds"].split())))
# A comment's row often gives its post's id, time and author as well.
USUAL = {field: OF_COMMENTS[field] + OF_POSTS[field] for field in FIELDS}
USUAL["text"] = OF_POSTS["text"] + OF_COMMENTS["text"]


def named(names: Iterable[str], columns: Iterable[str]) -> list[str]:
    """The columns with these plain names, in their order. Of `id` and `_id`, `id` is found."""
    found = {plain(each): each for each in sorted(columns, key=str.isalnum, reverse=True)[::-1]}
    return [found[name] for name in names if name in found]


def share(values: Sequence[str], matches: Callable[[str], object]) -> float:
    return sum(bool(matches(value.strip())) for value in values) / max(len(values), 1)


def is_prose(value: str) -> bool:
    return bool(PROSE.match(value[:60].strip()) and not DATE.match(value))


def is_time(value: str) -> bool:
    """A date, or seconds or milliseconds between the first tweet and now."""
    if match := re.fullmatch(r"([0-9]{10})([0-9]{3})?(\.\d+)?", value):
        return FIRST_TWEET_SECOND < int(match[1]) < time.time()
    return bool(DATE.match(value))


def texts_named(names: Iterable[str], sample: Sample) -> list[str]:
    """In a list of users `tweets` is a count, and so is `comments` in a list of posts."""
    found = named(names, sample)
    return [k for k in found if plain(k) == "text" or share(sample[k], COUNT.fullmatch) <= 0.9]


def possible_texts(sample: Sample, has_header: bool) -> list[str]:
    """The columns with much prose: at least a third as much as any, counting a value once."""
    lists_users = any(re.search("followers|fans|粉丝", plain(column)) for column in sample)
    volumes = {
        column: sum(map(len, set(values)))
        for column, values in sample.items()
        if share(values, is_prose if has_header else _has_words) >= PROSE_SHARE
        and not (lists_users and re.search("desc|bio|location|简介", plain(column)))
    }
    ranked = sorted(volumes, key=volumes.__getitem__, reverse=True)
    ranked = [each for each in ranked if not re.search("title|标题", plain(each))] or ranked
    return [each for each in ranked if 3 * volumes[each] >= volumes[ranked[0]]]


def _has_words(value: str) -> bool:
    return (" " in value or not value.isascii()) and not DATE.match(value)


def possible_times(sample: Sample) -> list[str]:
    """Written dates before numbers, and the time of a change only if there is no other."""
    ranks = {
        column: (bool(CHANGE_TIME.search(plain(column))), share(values, DATE.match) <= 0.5)
        for column, values in sample.items()
        if share(values, is_time) > 0.5 and not OTHER_TIME.search(plain(column))
    }
    return [column for column, rank in ranks.items() if rank == min(ranks.values())]


def times(sample: Sample) -> list[str]:
    return named(USUAL["created_at"], sample) or possible_times(sample)


def comment_columns(sample: Sample) -> list[str]:
    """The comments' columns, in a table with a post and one of its comments in each row."""
    posts, comments = (
        [column for column in texts_named(names["text"], sample) if sample[column]]
        for names in (OF_POSTS, OF_COMMENTS)
    )
    if not posts or not comments:
        return []
    own = named(chain(*(OF_COMMENTS[field] for field in FIELDS if field != "text")), sample)
    variety = {column: len(set(values)) for column, values in sample.items()}
    few, many = variety[posts[0]], variety[comments[0]]
    if many > 1.5 * few and (own or share(sample[comments[0]], is_prose) > 0.1):
        varied = [each for each in sample if 2 * variety[each] > few + many]
        return [comments[0], *own, *(each for each in varied if not OF_A_POST.match(plain(each)))]
    return [comments[0], *own] if own else []  # Or else it may be a researcher's remarks.
