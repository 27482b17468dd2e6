"""`CALL import_tweets`: append exports to the table `tweets`."""

from hubbub.errors import HubbubError
from hubbub.importing.options import Options
from hubbub.importing.pipeline import import_files
from hubbub.results.call import Call, own_transaction


@own_transaction  # Files are read before it begins.
def import_tweets(
    call: Call,
    path: str | list[str],
    id: str | None,
    created_at: str | None,
    text: str | None,
    author: str | None,
    lang: str | None,
    retweet_of: str | None,
    encoding: str | None,
    timezone: str | None,
    date_format: str | None,
    year: int | None,
) -> list[dict[str, int]]:
    paths = [path] if isinstance(path, str) else path
    if not paths:
        raise HubbubError("path is an empty list. Name a file, as in import_tweets('tweets.csv').")
    columns = (id, created_at, text, author, lang, retweet_of)
    options = Options(*columns, encoding, timezone, date_format, year)
    return [import_files(call, paths, options)._asdict()]
