WITH
stored AS (
    SELECT tweet_id, created_at, text_digest, min(viewpoint_id) AS viewpoint_id
    FROM main.tweet_viewpoints
    WHERE {within} AND period = $period
    GROUP BY ALL
),
tweets AS (
    -- Rows from format 1 have no digest.
    SELECT *, if((SELECT count(text_digest) FROM stored) > 0, hubbub_internal.digest(text), NULL) AS text_digest
    FROM present
)
SELECT coalesce(stored.viewpoint_id, 0) AS viewpoint_id
FROM tweets
LEFT JOIN stored
    ON tweets.id IS NOT DISTINCT FROM stored.tweet_id
    AND tweets.created_at = stored.created_at
    AND tweets.text_digest IS NOT DISTINCT FROM stored.text_digest
ORDER BY tweets.position
