"""`CALL use_tweets` and `CALL define_entity`: which tweets there are, and what they are about."""

from hubbub import arguments
from hubbub.db.executor import Sql, identifier, template
from hubbub.definitions import topics
from hubbub.errors import HubbubError
from hubbub.results.call import Call
from hubbub.tweets import entities, user_sql
from hubbub.tweets import source as tweet_source
from hubbub.tweets.entities import MAX_KEYWORDS, Entity
from hubbub_udfs.text import queries

MAX_QUERY_LENGTH = 100_000
DEFAULT_THRESHOLD = 0.5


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
    relation, columns = user_sql.find_table(call.sql, source)
    present = {column.lower() for column in columns}
    chosen = {name: value or (name if name in present else None) for name, value in given.items()}
    if missing := [name for name in tweet_source.REQUIRED if chosen[name] is None]:
        raise HubbubError(
            f"{source} has no column {', '.join(missing)}; it has {', '.join(columns)}. "
            f"Name yours, as in CALL use_tweets('{source}', {missing[0]} := 'your_column')."
        )
    if relation != identifier("main", "tweets") or any(given.values()):
        expressions = {
            name: user_sql.column_expression(call.sql, value, relation, columns)
            if value
            else "NULL"
            for name, value in chosen.items()
        }
        replaced = ", ".join(name for name in chosen if name in present)
        others = f"EXCLUDE ({replaced})" if replaced else ""
        call.sql.execute(template("source/choose", relation=relation, others=others, **expressions))
    tweet_source.select(call.sql)  # Refuses times that it cannot read.
    return [{"source": source, **chosen}]


def define_entity(
    call: Call,
    name: str,
    keywords: list[str] | str,
    exclude: list[str] | str,
    query: str | None,
    within: str | None,
    filter: str | None,
    examples: list[str] | str,
    counterexamples: list[str] | str,
    threshold: float | None,
) -> list[dict[str, object]]:
    if (name := entities.fold(name)) == entities.EVERYTHING:
        raise HubbubError("'*' always means every tweet. Choose another name.")
    words = {"keywords": _folded(keywords), "exclude": _folded(exclude)}
    examples, counterexamples = _listed(examples), _listed(counterexamples)
    needs_keywords = not examples and query is None and within is None and filter is None
    arguments.within(
        "The number of keywords", len(words["keywords"]), int(needs_keywords), MAX_KEYWORDS
    )
    arguments.within("The number of exclusions", len(words["exclude"]), 0, MAX_KEYWORDS)
    if query is not None:
        _check_query(query)
    if not examples and (counterexamples or threshold is not None):
        raise HubbubError("counterexamples and threshold go with examples. Give some of those.")
    if threshold is not None and not 0 < threshold < 1:
        raise HubbubError(f"threshold is {threshold}; it must lie between 0 and 1.")
    parent = None if within is None else entities.look_up(call.sql, within, children=(name,))
    condition, columns = (None, []) if filter is None else user_sql.condition(call.sql, filter)
    row = {"entity": name, **words, "query": query, "filter": condition, "filter_columns": columns}
    row["parent"] = parent.name if parent and not parent.is_everything else None
    row |= {"examples": examples, "counterexamples": counterexamples}

    call.sql.require_writable()
    topic = None
    if (
        examples
    ):  # It is learnt among the parent's tweets, which the rest of the definition narrows.
        among = Entity(
            name, tuple(words["keywords"]), tuple(words["exclude"]), query, parent=parent
        )
        topic = topics.learn(call, among, examples, counterexamples)
        threshold = threshold or DEFAULT_THRESHOLD
    call.sql.execute("entities/define", **row, topic=topic, threshold=threshold)
    return [{"entity": name, **words}]


def _check_query(query: str) -> None:
    arguments.within("The query's length", len(query), 0, MAX_QUERY_LENGTH)
    try:
        parsed = queries.parse(query)
    except ValueError as error:
        raise HubbubError(f"Cannot read the query {error}.") from None
    terms = [entities.fold(term, "term") for term in (*parsed.terms(), *parsed.terms(False))]
    arguments.within("The number of the query's terms", len(terms), 1, MAX_KEYWORDS)


def _listed(texts: list[str] | str) -> list[str]:
    return [texts] if isinstance(texts, str) else texts


def _folded(keywords: list[str] | str) -> list[str]:
    return sorted(set(map(entities.keyword, _listed(keywords))))
