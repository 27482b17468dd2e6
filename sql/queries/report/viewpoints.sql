SELECT
    viewpoint_id, lang, period, period_start, label, label_en, tweets, share, positive, neutral, negative,
    coalesce(wordings, tweets) AS wordings,
    -- In a chain's first period everything is new, which tells nothing.
    is_new AND period_start > (SELECT min(period_start) FROM viewpoints WHERE entity = $entity AND grain = $grain) AS is_new
FROM report_viewpoints
ORDER BY period_start, viewpoint_id
