"""`CALL use_tweets` and `CALL define_entity`: which tweets there are, and what they are about."""

from hubbub.arguments import within
from hubbub.db.executor import Sql, identifier, template
from hubbub.errors import HubbubError
from hubbub.results.call import Call
from hubbub.tweets import entities
from hubbub.tweets import source as tweet_source
from hubbub.tweets.user_sql import column_expression, find_table


def use_tweets(
    call: Call,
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
    call.sql.execute(Sql("DROP VIEW IF EXISTS hubbub_internal.chosen_tweets"))
    if source == "tweets" and not any(given.values()) and not tweet_source.identify(call.sql):
        return [{"source": source, **given}]  # An import will create it.
    relation, columns = find_table(call.sql, source)
    present = {column.lower() for column in columns}
    chosen = {name: value or (name if name in present else None) for name, value in given.items()}
    if missing := [name for name in tweet_source.REQUIRED if chosen[name] is None]:
        raise HubbubError(
            f"{source} has no column {', '.join(missing)}; it has {', '.join(columns)}. "
            f"Name yours, as in CALL use_tweets('{source}', {missing[0]} := 'your_column')."
        )
    if relation != identifier("main", "tweets") or any(given.values()):
        expressions = {
            name: column_expression(call.sql, value, relation, columns) if value else "NULL"
            for name, value in chosen.items()
        }
        call.sql.execute(template("source/choose", relation=relation, **expressions))
    tweet_source.select(call.sql)  # Refuses times that it cannot read.
    return [{"source": source, **chosen}]


def define_entity(
    call: Call, name: str, keywords: list[str] | str, exclude: list[str] | str
) -> list[dict[str, object]]:
    entity = entities.fold(name)
    if entity == entities.EVERYTHING:
        raise HubbubError("'*' always means every tweet. Choose another name.")
    definition = {"entity": entity, "keywords": _folded(keywords), "exclude": _folded(exclude)}
    within("The number of keywords", len(definition["keywords"]), 1, entities.MAX_KEYWORDS)
    within("The number of exclusions", len(definition["exclude"]), 0, entities.MAX_KEYWORDS)
    call.sql.execute("entities/define", **definition)
    return [dict(definition)]


def _folded(keywords: list[str] | str) -> list[str]:
    listed = [keywords] if isinstance(keywords, str) else keywords
    return sorted(set(map(entities.keyword, listed)))
