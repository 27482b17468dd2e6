-- A calendar grain has one chain. Each range is a chain of its own.
SELECT min(period_start), max(period_end), arg_min(inputs, period_start), arg_max(inputs, run_id)
FROM hubbub_internal.seals
WHERE kind = $kind AND entity = $entity AND grain = $grain AND (grain <> 'range' OR period = $period)
