WITH counts AS (
    SELECT lang, sum(tweets)::BIGINT AS tweets, min(local_time) AS first, max(local_time) AS last
    FROM report_moments
    GROUP BY lang
),

moods AS (
    SELECT
        lang,
        weighted_avg(positive, coalesce(wordings, tweets)) AS positive,
        weighted_avg(neutral, coalesce(wordings, tweets)) AS neutral,
        weighted_avg(negative, coalesce(wordings, tweets)) AS negative
    FROM report_viewpoints
    GROUP BY lang
)

FROM counts
JOIN moods USING (lang)
ORDER BY lang
