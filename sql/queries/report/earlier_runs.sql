-- The runs behind an entity's stored results, oldest first.
SELECT stored.kind, stored.period, stored.grain, runs.timezone, runs.arguments
FROM (
    SELECT 'aspects' AS kind, entity, period, grain, run_id FROM aspects
    UNION
    SELECT 'viewpoints', entity, period, grain, run_id FROM viewpoints
    UNION
    SELECT 'summaries', entity, period, grain, run_id FROM summaries
) AS stored
JOIN hubbub_runs AS runs USING (run_id)
WHERE stored.entity = $entity
ORDER BY run_id
