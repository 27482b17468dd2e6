-- The latest summaries in some days, as many as it takes to hold $tweets tweets.
WITH
latest AS (
    SELECT period, starts_at, entities
    FROM hubbub_internal.summary_links
    WHERE {within} AND starts_at >= $start AND ends_at <= $end
    QUALIFY sum(len(entities)) OVER (ORDER BY starts_at DESC) - len(entities) < $tweets
),
picks AS (
    SELECT
        period,
        list(text ORDER BY position) AS texts,
        list(lang ORDER BY position) AS langs,
        list(viewpoint_id ORDER BY position) AS viewpoints
    FROM main.summaries
    SEMI JOIN latest USING (starts_at)
    WHERE {within}
    GROUP BY period
),
shares AS (
    SELECT period, map(list(viewpoint_id), list(share)) AS shares
    FROM main.viewpoints
    SEMI JOIN latest USING (starts_at)
    WHERE {within}
    GROUP BY period
)
SELECT starts_at, texts, langs, viewpoints, list_resize(entities, len(texts), 0) AS entities, shares
FROM latest
JOIN picks USING (period)
JOIN shares USING (period)
ORDER BY starts_at
