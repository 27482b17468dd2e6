CREATE OR REPLACE MACRO split_aspect(entity, phrase) AS TABLE
FROM hubbub_internal.call(
    'split_aspect',
    {'entity': entity, 'phrase': phrase},
    NULL::STRUCT(entity VARCHAR, phrase VARCHAR)
);
COMMENT ON MACRO TABLE split_aspect IS 'Undoes a merge, whether Hubbub''s or the analyst''s: in every later run the phrase is counted on its own.';
