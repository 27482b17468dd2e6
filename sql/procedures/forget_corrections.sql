CREATE OR REPLACE MACRO forget_corrections(entity, phrase := NULL) AS TABLE
FROM hubbub_internal.call(
    'forget_corrections',
    {'entity': entity, 'phrase': phrase},
    NULL::STRUCT(forgotten BIGINT)
);
COMMENT ON MACRO TABLE forget_corrections IS 'Takes back the label, merge or split that names a phrase, or all of an entity''s.';
