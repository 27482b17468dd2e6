CREATE OR REPLACE MACRO explain_change(entity, period, baseline := NULL, k := 10, timezone := 'UTC', judge_all := false) AS TABLE
FROM hubbub_internal.call(
    'explain_change',
    {'entity': entity, 'period': period, 'baseline': baseline, 'k': k, 'timezone': timezone, 'judge_all': judge_all},
    (SELECT stored FROM main.changes AS stored LIMIT 0),
    seen := hubbub_internal.seen(if(baseline IS NULL, CAST(period AS VARCHAR), 'all'), NULL, timezone)
);

COMMENT ON MACRO TABLE explain_change IS 'The k aspects that do most to explain how an entity''s volume and mood differ from a baseline''s, by default the period before. Fills changes.';
