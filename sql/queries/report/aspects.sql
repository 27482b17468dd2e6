SELECT a.rank, aspect, a.lang, a.tweets, a.share, a.positive, a.neutral, a.negative, t.trend, t.previous_share
FROM aspects AS a
JOIN aspect_trends AS t USING (entity, period, aspect)
WHERE entity = $entity AND period = $aspect_period
ORDER BY a.rank
LIMIT $most_aspects
