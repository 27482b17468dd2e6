-- A calendar grain has one chain. Each range is a chain of its own.
SELECT min(starts_at), max(ends_at), arg_min(inputs, starts_at), arg_max(inputs, run_id)
FROM hubbub_internal.seals
WHERE kind = $kind AND entity = $entity AND grain = $grain AND (grain <> 'range' OR period = $period)
