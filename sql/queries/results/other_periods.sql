SELECT period
FROM hubbub_internal.results
WHERE kind = $kind AND entity = $entity AND grain = $grain AND period NOT IN $periods AND contents <> 0
ORDER BY period_start
