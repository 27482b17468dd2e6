FROM main.summaries
WHERE entity = $entity AND period IN $periods
ORDER BY period_start, position
