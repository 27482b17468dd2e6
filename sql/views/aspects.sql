-- How many of a group's tweets have one of some moods. Those without any are like the rest.
CREATE OR REPLACE MACRO hubbub_internal.tweets_in_mood(sentiment, moods) AS
CAST(round(count(*) * avg(CAST(sentiment IN moods AS INTEGER))) AS BIGINT);

CREATE OR REPLACE VIEW aspect_timeline AS
SELECT
    entity, period, grain, period_start, period_end, run_id, aspect, day,
    count(*) AS tweets,
    hubbub_internal.tweets_in_mood(sentiment, ['positive']) AS positive,
    hubbub_internal.tweets_in_mood(sentiment, ['positive', 'neutral']) - positive AS neutral,
    tweets - positive - neutral AS negative,
    starts_at, ends_at,
    count(sentiment) AS judged
FROM main.aspect_tweets
GROUP BY entity, period, grain, period_start, period_end, run_id, aspect, day, starts_at, ends_at;
COMMENT ON VIEW aspect_timeline IS 'An aspect on one day.';
COMMENT ON COLUMN aspect_timeline.entity IS 'The entity, in lower case.';
COMMENT ON COLUMN aspect_timeline.aspect IS 'The aspect''s name.';
COMMENT ON COLUMN aspect_timeline.day IS 'The day, in the run''s time zone.';
COMMENT ON COLUMN aspect_timeline.tweets IS 'Its tweets on that day.';
COMMENT ON COLUMN aspect_timeline.positive IS 'How many of them are positive towards it.';
COMMENT ON COLUMN aspect_timeline.neutral IS 'How many of them are neutral towards it.';
COMMENT ON COLUMN aspect_timeline.negative IS 'How many of them are negative towards it.';
COMMENT ON COLUMN aspect_timeline.judged IS 'The tweets whose mood was judged. If not all were, those three counts are estimates.';

CREATE OR REPLACE VIEW aspect_days AS
WITH superseded AS (
    SELECT own.entity, own.period, own.aspect, later.starts_at, later.ends_at
    FROM main.aspects AS own
    JOIN main.aspects AS later USING (entity, aspect)
    WHERE later.run_id > own.run_id AND later.starts_at < own.ends_at AND own.starts_at < later.ends_at
),
-- Each result has a sample of its own.
by_result AS (
    SELECT
        entity, aspect, day,
        count(*) AS tweets,
        hubbub_internal.tweets_in_mood(sentiment, ['positive']) AS positive,
        hubbub_internal.tweets_in_mood(sentiment, ['positive', 'neutral']) AS not_negative,
        count(sentiment) AS judged
    FROM main.aspect_tweets AS tweet
    ANTI JOIN superseded AS s
        ON s.entity = tweet.entity AND s.period = tweet.period AND s.aspect = tweet.aspect
        AND tweet.created_at >= s.starts_at AND tweet.created_at < s.ends_at
    GROUP BY entity, aspect, day, period
)
SELECT
    entity, aspect, day,
    CAST(sum(tweets) AS BIGINT) AS tweets,
    CAST(sum(positive) AS BIGINT) AS positive,
    CAST(sum(not_negative - positive) AS BIGINT) AS neutral,
    CAST(sum(tweets - not_negative) AS BIGINT) AS negative,
    CAST(sum(judged) AS BIGINT) AS judged
FROM by_result
GROUP BY entity, aspect, day;

COMMENT ON VIEW aspect_days IS 'An aspect on one day, with each tweet from the latest result that has both. One row however many results overlap, so it is safe to sum.';
COMMENT ON COLUMN aspect_days.aspect IS 'The aspect''s name.';
COMMENT ON COLUMN aspect_days.day IS 'The day, in the run''s time zone.';
COMMENT ON COLUMN aspect_days.tweets IS 'Its tweets on that day.';
COMMENT ON COLUMN aspect_days.positive IS 'How many of them are positive towards it.';
COMMENT ON COLUMN aspect_days.neutral IS 'How many of them are neutral towards it.';
COMMENT ON COLUMN aspect_days.negative IS 'How many of them are negative towards it.';
COMMENT ON COLUMN aspect_days.judged IS 'The tweets whose mood was judged. If not all were, those three counts are estimates.';

CREATE OR REPLACE VIEW aspect_corrections AS
SELECT entity, phrases[1] AS aspect, unnest(phrases) AS phrase, is_aspect
FROM hubbub_internal.corrections;
COMMENT ON VIEW aspect_corrections IS 'What was said with label_aspect, merge_aspects and split_aspect, one phrase a row.';
COMMENT ON COLUMN aspect_corrections.entity IS 'The entity, in lower case.';
COMMENT ON COLUMN aspect_corrections.aspect IS 'The phrase that names a merge; for a label, the phrase itself.';
COMMENT ON COLUMN aspect_corrections.phrase IS 'The phrase, in lower case.';
COMMENT ON COLUMN aspect_corrections.is_aspect IS 'The label; NULL for a merge, and for a split, which has one row.';

CREATE OR REPLACE VIEW aspect_tweet_texts AS
SELECT
    evidence.* EXCLUDE (text_digest, starts_at, ends_at),
    if(hubbub_internal.is_own_text(text_digest, texts.text, min(texts.text) OVER same = max(texts.text) OVER same), texts.text, NULL) AS text,
    starts_at, ends_at
FROM main.aspect_tweets AS evidence
LEFT JOIN hubbub_internal.tweet_texts AS texts USING (tweet_id, created_at)
WINDOW same AS (PARTITION BY entity, period, aspect, evidence.rowid)
-- One row for each, even where the source repeats an id.
QUALIFY row_number() OVER (same ORDER BY hubbub_internal.is_own_text(text_digest, texts.text, true) DESC) = 1;
COMMENT ON VIEW aspect_tweet_texts IS 'aspect_tweets with each tweet''s text, to drill down into.';
COMMENT ON COLUMN aspect_tweet_texts.entity IS 'The entity, in lower case.';
COMMENT ON COLUMN aspect_tweet_texts.aspect IS 'The aspect''s name.';
COMMENT ON COLUMN aspect_tweet_texts.tweet_id IS 'The tweet''s id, as text.';
COMMENT ON COLUMN aspect_tweet_texts.created_at IS 'The tweet''s time, in UTC.';
COMMENT ON COLUMN aspect_tweet_texts.day IS 'Its day in the run''s time zone.';
COMMENT ON COLUMN aspect_tweet_texts.sentiment IS 'positive, neutral or negative, towards the aspect; NULL outside a large aspect''s sample.';
COMMENT ON COLUMN aspect_tweet_texts.text IS 'The text, read from the source; NULL if the tweet is gone.';
