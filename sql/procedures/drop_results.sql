CREATE OR REPLACE MACRO drop_results(entity, period := NULL) AS TABLE
FROM hubbub_internal.call(
    'drop_results',
    {'entity': entity, 'period': period},
    NULL::STRUCT(table_name VARCHAR, deleted BIGINT)
);
COMMENT ON MACRO TABLE drop_results IS 'Deletes an entity''s stored results and models that lie within the period, or all of them. Tweets, definitions, corrections and the log of runs stay.';
