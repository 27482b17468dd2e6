-- The latest of these periods' summaries, as many as it takes to hold $tweets tweets.
WITH picks AS (
    SELECT
        period,
        list(text ORDER BY position) AS texts,
        list(lang ORDER BY position) AS langs,
        list(viewpoint_id ORDER BY position) AS viewpoints
    FROM main.summaries
    WHERE entity = $entity AND period IN $periods
    GROUP BY period
),

shares AS (
    SELECT period, map(list(viewpoint_id), list(share)) AS shares
    FROM main.viewpoints
    WHERE entity = $entity AND period IN $periods
    GROUP BY period
)

SELECT period_start, texts, langs, viewpoints, entities, shares
FROM hubbub_internal.summary_links
JOIN picks USING (period)
JOIN shares USING (period)
WHERE entity = $entity
QUALIFY sum(len(texts)) OVER (ORDER BY period_start DESC) - len(texts) < $tweets
ORDER BY period_start
