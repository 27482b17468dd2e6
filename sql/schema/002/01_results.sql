-- A seal names each input of its result, so that no period's seal depends on another's.
CREATE TABLE hubbub_internal.seals (
    kind VARCHAR NOT NULL,
    entity VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    grain VARCHAR NOT NULL,
    period_start DATE NOT NULL,
    period_end DATE NOT NULL,
    run_id BIGINT NOT NULL,
    inputs VARCHAR NOT NULL, -- JSON: settings as they are, and digests of the rest
    tweets VARCHAR NOT NULL, -- JSON: how many the entity had, by language or why they were left out
    contents HUGEINT NOT NULL -- the sum of its rows' hashes
);

INSERT INTO hubbub_internal.seals
WITH runs AS (SELECT DISTINCT ON (run_id) run_id, method, seed, timezone, arguments FROM main.hubbub_runs)
SELECT
    'aspects', entity, period, grain, period_start, period_end, run_id,
    json_object('k', max(rank)), '{}', 0
FROM main.aspects
GROUP BY ALL
UNION ALL
SELECT
    'viewpoints', entity, period, grain, period_start, period_end, run_id,
    json_object(
        'viewpoints', viewpoints,
        'method', coalesce(method, 'default'),
        'seed', coalesce(seed, 0),
        'timezone', coalesce(if(upper(timezone) = 'UTC', NULL, timezone), 'UTC')
    ),
    json_merge_patch('{}', json_object(
        'en', nullif(tweets_en, 0), 'zh', nullif(tweets_zh, 0), 'other', nullif(tweets_left_out, 0)
    )),
    0
FROM hubbub_internal.viewpoint_links
LEFT JOIN runs USING (run_id)
UNION ALL
SELECT
    'summaries', entity, period, grain, period_start, period_end, run_id,
    json_object('words', coalesce(CAST(arguments ->> 'words' AS INTEGER), 200)), '{}', 0
FROM hubbub_internal.summary_links
LEFT JOIN runs USING (run_id);

DROP TABLE hubbub_internal.results;

-- One row for each period that has viewpoints, with the state that the next starts from.
CREATE TABLE hubbub_internal.viewpoint_states (
    entity VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    grain VARCHAR NOT NULL,
    period_start DATE NOT NULL,
    period_end DATE NOT NULL,
    run_id BIGINT NOT NULL,
    next_id BIGINT NOT NULL, -- the chain's largest is above every id that it has ever used
    state BLOB NOT NULL -- an Arrow stream
);

INSERT INTO hubbub_internal.viewpoint_states
SELECT entity, period, grain, period_start, period_end, run_id, coalesce(next_id, 1), state
FROM hubbub_internal.viewpoint_links
LEFT JOIN (SELECT entity, period, max(viewpoint_id) + 1 AS next_id FROM main.viewpoints GROUP BY ALL) USING (entity, period)
WHERE state IS NOT NULL;

DROP MACRO IF EXISTS hubbub_internal.seen_with_chains;
DROP MACRO IF EXISTS hubbub_internal.over_chains;
DROP TABLE hubbub_internal.viewpoint_links;

ALTER TABLE hubbub_runs ADD COLUMN source VARCHAR;
COMMENT ON COLUMN hubbub_runs.source IS 'The table or view that the tweets were read from.';

ALTER TABLE aspect_trends ALTER COLUMN trend DROP NOT NULL;
COMMENT ON COLUMN aspect_trends.trend IS 'new (in no tweet then), rising, steady or falling; NULL if the entity had no tweets then in the language. A change must be more than chance would make among all the aspects, with near-copies counted once.';

ALTER TABLE aspect_tweets ADD COLUMN text_digest BIGINT;
COMMENT ON COLUMN aspect_tweets.text_digest IS 'Tells apart tweets that share an id and a time.';
ALTER TABLE tweet_viewpoints ADD COLUMN text_digest BIGINT;
COMMENT ON COLUMN tweet_viewpoints.text_digest IS 'Tells apart tweets that share an id and a time.';
ALTER TABLE summaries ADD COLUMN text_digest BIGINT;
COMMENT ON COLUMN summaries.text_digest IS 'Tells apart tweets that share an id.';
