-- The rows that the report is about, with times in its time zone. `bin` is a bar of the charts.
CREATE OR REPLACE TEMP TABLE report_viewpoints AS
FROM viewpoints
WHERE entity = $entity AND grain = $grain AND period_end >= $first_day AND period_start <= $last_day;

CREATE OR REPLACE TEMP TABLE report_tweets AS
SELECT
    t.tweet_id,
    t.created_at,
    t.sentiment,
    v.lang,
    timezone($timezone, timezone('UTC', t.created_at)) AS local_time,
    date_trunc($unit, local_time) AS bin,
    row_number() OVER (PARTITION BY v.lang ORDER BY t.created_at, t.tweet_id) AS position
FROM tweet_viewpoints AS t
JOIN report_viewpoints AS v USING (entity, period, viewpoint_id)
WHERE t.created_at >= $start AND t.created_at < $end;

CREATE OR REPLACE TEMP TABLE report_evidence AS
SELECT a.aspect, a.tweet_id, a.sentiment, t.* EXCLUDE (tweet_id, sentiment)
FROM aspect_tweets AS a
JOIN report_tweets AS t ON a.tweet_id IS NOT DISTINCT FROM t.tweet_id AND a.created_at = t.created_at
WHERE a.entity = $entity AND a.period = $aspect_period;
