-- The last stored day before some periods, and the first after them.
SELECT max(period_end) FILTER (period_start < $first_day), min(period_start) FILTER (period_start > $last_day)
FROM hubbub_internal.seals
WHERE kind = $kind AND entity = $entity AND grain = $grain
