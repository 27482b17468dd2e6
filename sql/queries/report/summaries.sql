-- Only the posts from within the report's dates.
SELECT place, s.viewpoint_id, s.lang, s.text, s.copies, s.is_flood, s.is_excerpt, s.coverage
FROM summaries AS s
JOIN report_assigned AS p ON s.period = p.period AND s.viewpoint_id = p.viewpoint_id
    AND s.tweet_id IS NOT DISTINCT FROM p.tweet_id AND coalesce(s.text_digest = digest, true)
WHERE entity = $entity AND grain = $grain
QUALIFY row_number() OVER (PARTITION BY s.period, position) = 1
ORDER BY place, position
