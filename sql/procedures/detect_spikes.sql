CREATE OR REPLACE MACRO detect_spikes(entity, period, grain := 'hour', timezone := 'UTC') AS TABLE
FROM hubbub_internal.call(
    'detect_spikes',
    {'entity': entity, 'period': period, 'grain': grain, 'timezone': timezone},
    (SELECT stored FROM main.spikes AS stored LIMIT 0),
    seen := hubbub_internal.seen(period, grain, timezone)
);

COMMENT ON MACRO TABLE detect_spikes IS 'Finds when an entity, or each of a list, had far more tweets, negative ones, uses of a phrase or copies than earlier tweets led to expect, and gaps in its collection. Fills spikes.';
