-- The runs behind an entity's stored results, oldest first.
SELECT stored.kind, stored.period, runs.timezone, runs.arguments
FROM (
    SELECT 'aspects' AS kind, entity, period, run_id FROM aspects
    UNION
    SELECT 'viewpoints', entity, period, run_id FROM viewpoints
    UNION
    SELECT 'changes', entity, period, run_id FROM changes
) AS stored
JOIN hubbub_runs AS runs USING (run_id)
WHERE stored.entity = $entity
ORDER BY run_id
