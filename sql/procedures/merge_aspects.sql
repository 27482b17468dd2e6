CREATE OR REPLACE MACRO merge_aspects(entity, phrases) AS TABLE
FROM hubbub_internal.call(
    'merge_aspects',
    {'entity': entity, 'phrases': phrases},
    NULL::STRUCT(entity VARCHAR, aspect VARCHAR, phrase VARCHAR)
);
COMMENT ON MACRO TABLE merge_aspects IS 'In every later run, the phrases count as one aspect, named by the first. Merges that share a phrase become one.';
