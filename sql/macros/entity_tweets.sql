CREATE OR REPLACE MACRO entity_tweets(entity, period, timezone := 'UTC') AS TABLE
SELECT t.id, t.created_at, t.text, t.author, t.lang, t.retweet_of
FROM
    (
        SELECT hubbub_internal.unless_error(hubbub_found).rule AS hubbub_rule
        FROM (SELECT hubbub_entity_rule(to_json({'catalog': current_database(), 'entity': entity})) AS hubbub_found)
    ),
    hubbub_internal.tweets_between(
        hubbub_internal.bounds(period, timezone).start, hubbub_internal.bounds(period, timezone)."end"
    ) AS t
WHERE hubbub_internal.is_about(hubbub_rule, t.text)
QUALIFY row_number() OVER (PARTITION BY t.id, t.created_at, t.text ORDER BY t.author, t.lang, t.retweet_of) = 1 OR t.id IS NULL;
COMMENT ON MACRO TABLE entity_tweets IS 'The tweets of a period that match an entity''s keywords, in any language: id, created_at (UTC), text, author, lang and retweet_of. Rows with the same id, time and text are listed once.';
