FROM main.aspects
WHERE entity IN $entities AND period IN $periods
ORDER BY list_position($entities, entity), period_start, rank
