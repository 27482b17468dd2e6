-- A few differently worded tweets for each aspect, drawn evenly but the same every time.
WITH drawn AS (
    SELECT e.aspect, e.local_time, e.sentiment, t.text, t.retweet_of IS NOT NULL AS is_retweet, md5(t.text) AS draw
    FROM report_evidence AS e
    JOIN entity_tweets($entity, $period, timezone := $timezone) AS t
        ON e.tweet_id = CAST(t.id AS VARCHAR) AND e.created_at = t.created_at
        AND e.text_digest = hubbub_internal.digest(t.text)
    QUALIFY row_number() OVER (PARTITION BY e.aspect ORDER BY is_retweet, draw, e.local_time) <= 20 * $examples
),

distinct_wordings AS (
    FROM drawn
    QUALIFY row_number() OVER (PARTITION BY aspect, simhash(text) ORDER BY is_retweet, local_time, draw) = 1
)

SELECT aspect, local_time, sentiment, text
FROM distinct_wordings
QUALIFY row_number() OVER (PARTITION BY aspect ORDER BY is_retweet, draw) <= $examples
ORDER BY aspect, local_time, text
