CREATE OR REPLACE MACRO train_aspect_model(
    entity, period, method := 'default', seed := 0, timezone := 'UTC'
) AS TABLE
FROM hubbub_internal.call(
    'train_aspect_model',
    {'entity': entity, 'period': period, 'method': method, 'seed': seed, 'timezone': timezone},
    (SELECT stored FROM main.aspect_models AS stored LIMIT 0),
    seen := hubbub_internal.seen(period, NULL, timezone)
);
COMMENT ON MACRO TABLE train_aspect_model IS 'Fits an entity''s model on a period and stores it in aspect_models. From then on discover_aspects uses it, with that method, for any period.';
