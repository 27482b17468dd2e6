CREATE OR REPLACE MACRO compare_entities(entities, period, k := 10, timezone := 'UTC', judge_all := false) AS TABLE
FROM hubbub_internal.call(
    'compare_entities',
    {'entities': entities, 'period': period, 'k': k, 'timezone': timezone, 'judge_all': judge_all},
    (SELECT stored FROM main.entity_comparisons AS stored LIMIT 0),
    seen := hubbub_internal.seen(period, NULL, timezone)
);

COMMENT ON MACRO TABLE compare_entities IS 'For each of a list of entities, up to k aspects that set it apart from the others, and up to k that all share. Fills entity_comparisons.';
