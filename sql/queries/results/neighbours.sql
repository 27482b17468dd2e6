-- Where what is stored ends before some periods, and starts again after them.
SELECT max(ends_at) FILTER (ends_at <= $start), min(starts_at) FILTER (starts_at >= $end)
FROM hubbub_internal.seals
WHERE kind = $kind AND entity = $entity AND grain = $grain
