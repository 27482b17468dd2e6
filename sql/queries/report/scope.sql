-- The rows that the report is about.
CREATE OR REPLACE TEMP TABLE report_viewpoints AS
FROM viewpoints
WHERE entity = $entity AND grain = $grain AND period_end >= $first_day AND period_start <= $last_day;

-- Each moment at which a language has tweets. `bin` is the bar of the charts that it falls in.
CREATE OR REPLACE TEMP TABLE report_moments AS
SELECT
    v.lang,
    t.created_at,
    timezone($timezone, timezone('UTC', t.created_at)) AS local_time,
    date_trunc($unit, local_time) AS bin,
    count(*) AS tweets,
    sum(count(*)) OVER (PARTITION BY v.lang ORDER BY t.created_at) - count(*) AS tweets_before
FROM tweet_viewpoints AS t
JOIN report_viewpoints AS v USING (entity, period, viewpoint_id)
WHERE t.created_at >= $start AND t.created_at < $end
GROUP BY v.lang, t.created_at;

-- `position` is a tweet's place in its language's stream. Tied tweets are spread evenly.
CREATE OR REPLACE TEMP TABLE report_evidence AS
SELECT
    aspect, lang, e.tweet_id, e.text_digest, e.sentiment, created_at, m.local_time, m.bin,
    m.tweets_before + m.tweets * (row_number() OVER tied - 0.5) / count(*) OVER tied AS position
FROM aspect_tweets AS e
JOIN aspects USING (entity, period, aspect)
JOIN report_moments AS m USING (lang, created_at)
WHERE entity = $entity AND period = $aspect_period
WINDOW tied AS (PARTITION BY aspect, created_at);
