CREATE OR REPLACE MACRO entity_volumes(entities, period, grain := 'day', timezone := 'UTC') AS TABLE
FROM hubbub_internal.call(
    'entity_volumes',
    {'entities': entities, 'period': period, 'grain': grain, 'timezone': timezone},
    NULL::STRUCT(
        entity VARCHAR, period VARCHAR, grain VARCHAR, period_start DATE, period_end DATE,
        starts_at TIMESTAMP, ends_at TIMESTAMP, tweets BIGINT, wordings BIGINT, authors BIGINT,
        negative DOUBLE, neutral DOUBLE, positive DOUBLE, judged BIGINT, share_of_voice DOUBLE, coverage DOUBLE
    ),
    seen := hubbub_internal.seen(period, grain, timezone)
);

COMMENT ON MACRO TABLE entity_volumes IS 'For each entity and unit of the grain: its tweets, wordings and authors; the negative, neutral and positive shares towards it, of a sample of `judged` wordings; its share_of_voice while all were being collected; and its coverage, the share of the unit in which it was.';

-- Each tweet for its author, and each retweet again for whoever it repeats.
CREATE OR REPLACE MACRO hubbub_internal.credits(entity, period, timezone) AS TABLE
WITH
posts AS MATERIALIZED (
    SELECT
        e.id, e.retweet_of, ltrim(e.author, '@') AS name,
        CASE WHEN starts_with(e.text, 'RT @') THEN nullif(regexp_extract(e.text, '^RT @(\w+)', 1), '') END AS credited
    FROM main.entity_tweets(entity, period, timezone := timezone) AS e
),
originals AS (SELECT id AS retweet_of, min(name) AS original FROM posts GROUP BY id),
-- A retweet is credited to its original's author where that is at hand, and else to the name in its text.
retweets AS (
    SELECT id, name, credited, coalesce(original, min(original) OVER (PARTITION BY coalesce(credited, retweet_of)), credited) AS whose
    FROM posts
    LEFT JOIN originals USING (retweet_of)
    WHERE credited IS NOT NULL OR retweet_of IS NOT NULL
)
SELECT id, name AS whose, 1 AS posted, 0 AS repeated FROM posts
UNION ALL
SELECT id, whose, 0, 1 FROM retweets WHERE lower(whose) IS DISTINCT FROM lower(name);

CREATE OR REPLACE MACRO top_authors(entity, period, k := 20, timezone := 'UTC') AS TABLE
SELECT
    min(whose) AS author,
    CAST(sum(posted) AS BIGINT) AS tweets,
    CAST(sum(repeated) AS BIGINT) AS retweeted,
    count(*) / sum(sum(posted)) OVER () AS share
FROM hubbub_internal.credits(entity, period, timezone)
GROUP BY lower(whose)
QUALIFY author IS NOT NULL
ORDER BY count(*) DESC, author
LIMIT k;

COMMENT ON MACRO TABLE top_authors IS 'The k accounts behind most of an entity''s tweets: the author, their tweets, how often others retweeted them, and the share of the entity''s tweets that both make.';

CREATE OR REPLACE MACRO hubbub_internal.top_by_mood(entity, period, mood, k, timezone, judge_all) AS TABLE
FROM hubbub_internal.call(
    'top_by_mood',
    {'entity': entity, 'period': period, 'mood': mood, 'k': k, 'timezone': timezone, 'judge_all': judge_all},
    NULL::STRUCT(
        rank INTEGER, aspect VARCHAR, aspect_id BIGINT, aspect_en VARCHAR, lang VARCHAR, kind VARCHAR,
        people BIGINT, tweets BIGINT, share DOUBLE, judged BIGINT, example VARCHAR
    ),
    seen := hubbub_internal.seen(period, NULL, timezone)
);

CREATE OR REPLACE MACRO top_complaints(entity, period, k := 10, timezone := 'UTC', judge_all := false) AS TABLE
FROM hubbub_internal.top_by_mood(entity, period, 'negative', k, timezone, judge_all);

COMMENT ON MACRO TABLE top_complaints IS 'The k aspects that most people blame: rank, aspect, aspect_id, aspect_en, lang, kind, the people who blame it in their own words, their tweets, the share of its wordings that blame it, the wordings that were judged, and an example. Over 1,000 wordings, the figures are estimated from a sample, unless judge_all.';

CREATE OR REPLACE MACRO top_praise(entity, period, k := 10, timezone := 'UTC', judge_all := false) AS TABLE
FROM hubbub_internal.top_by_mood(entity, period, 'positive', k, timezone, judge_all);

COMMENT ON MACRO TABLE top_praise IS 'The k aspects that most people praise, with the columns of top_complaints.';

CREATE OR REPLACE MACRO top_mentions(entity, period, k := 20, timezone := 'UTC') AS TABLE
FROM hubbub_internal.call(
    'top_mentions',
    {'entity': entity, 'period': period, 'k': k, 'timezone': timezone},
    NULL::STRUCT(
        rank INTEGER, name VARCHAR, kind VARCHAR, lang VARCHAR, people BIGINT, tweets BIGINT, share DOUBLE, example VARCHAR
    ),
    seen := hubbub_internal.seen(period, NULL, timezone)
);

COMMENT ON MACRO TABLE top_mentions IS 'The k names that most people use beside an entity: rank, name, kind (person, organisation, account or tag), lang, people, tweets, their share of the entity''s in the language, and an example.';
