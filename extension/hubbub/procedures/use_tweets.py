"""`CALL use_tweets`: read another table or view, under its own column names."""

from hubbub.core.executor import identifier, template
from hubbub.core.session import Session
from hubbub.errors import HubbubError
from hubbub.tweets import source as tweet_source
from hubbub.tweets.names import column_expression, find_table


def run(
    session: Session,
    source: str,
    id: str | None,
    created_at: str | None,
    text: str | None,
    author: str | None,
    lang: str | None,
    retweet_of: str | None,
) -> list[dict[str, str | None]]:
    given = {"id": id, "created_at": created_at, "text": text}
    given |= {"author": author, "lang": lang, "retweet_of": retweet_of}
    session.execute("source/forget_choice")
    if source == "tweets" and not any(given.values()) and not tweet_source.identify(session):
        return [{"source": source, **given}]  # An import will create it.
    relation, columns = find_table(session, source)
    present = {column.lower() for column in columns}
    chosen = {name: value or (name if name in present else None) for name, value in given.items()}
    if missing := [name for name in tweet_source.REQUIRED if chosen[name] is None]:
        raise HubbubError(
            f"{source} has no column {', '.join(missing)}; it has {', '.join(columns)}. "
            f"Name yours, as in CALL use_tweets('{source}', {missing[0]} := 'your_column')."
        )
    if relation != identifier("main", "tweets") or any(given.values()):
        expressions = {
            name: column_expression(session, value, relation, columns) if value else "NULL"
            for name, value in chosen.items()
        }
        session.execute(template("source/choose", relation=relation, **expressions))
    tweet_source.select(session)  # Refuses times that it cannot read.
    return [{"source": source, **chosen}]
