SELECT unnest(string_split(notes, chr(10)))
FROM (
    SELECT notes
    FROM main.hubbub_runs
    WHERE run_id IN (
        SELECT run_id FROM hubbub_internal.results WHERE kind = $kind AND entity = $entity AND period IN $periods
    )
    ORDER BY run_id
)
