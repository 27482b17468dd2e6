FROM main.viewpoints
WHERE entity = $entity AND period IN $periods
ORDER BY period_start, lang, tweets DESC, viewpoint_id
