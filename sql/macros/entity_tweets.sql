CREATE OR REPLACE MACRO entity_tweets(entity, period, timezone := 'UTC') AS TABLE
SELECT
    COLUMNS(lambda name: NOT starts_with(name, 'hubbub_')),
    CASE WHEN hubbub_has_topic THEN hubbub_relevance(t.text, hubbub_rule) END AS relevance
FROM
    (
        SELECT
            hubbub_internal.unless_error(hubbub_found).rule AS hubbub_rule,
            hubbub_found['filter'] AS hubbub_filter,
            hubbub_found['has_topic'] AS hubbub_has_topic
        FROM (SELECT hubbub_entity_rule(to_json({'catalog': current_database(), 'entity': entity})) AS hubbub_found)
    ),
    hubbub_internal.rows_between(
        hubbub_entity_source_sql(current_database(), txid_current()),
        hubbub_internal.bounds(period, timezone).start,
        hubbub_internal.bounds(period, timezone)."end"
    ) AS t
WHERE CASE
    WHEN hubbub_filter IS NOT NULL
        AND NOT coalesce(t.hubbub_passes, error('The entity''s filter is newer than this statement. Prepare it again.'))
        THEN false
    WHEN hubbub_rule IS NULL THEN true -- That of '*'.
    ELSE hubbub_matches(t.text, hubbub_rule)
END
QUALIFY row_number() OVER (PARTITION BY t.id, t.created_at, t.text ORDER BY t.author, t.lang, t.retweet_of) = 1 OR t.id IS NULL;

COMMENT ON MACRO TABLE entity_tweets IS 'An entity''s tweets in a period, in any language: id, created_at (UTC), text, author, lang, retweet_of, the source''s other columns, and for a topic each tweet''s relevance. Rows with the same id, time and text are listed once.';
