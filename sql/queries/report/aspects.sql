SELECT
    a.rank, aspect, a.aspect_en, a.lang, a.tweets, a.share, a.positive, a.neutral, a.negative, a.example,
    t.trend, t.previous_share
FROM aspects AS a
JOIN aspect_trends AS t USING (entity, period, aspect)
WHERE entity = $entity AND period = $aspect_period
ORDER BY a.rank
LIMIT $k
