SELECT period
FROM hubbub_internal.results
WHERE kind = $kind AND entity = $entity AND grain = $grain AND period NOT IN $periods
ORDER BY period_start
