CREATE OR REPLACE MACRO label_aspect(entity, phrase, is_aspect) AS TABLE
FROM hubbub_internal.call(
    'label_aspect',
    {'entity': entity, 'phrase': phrase, 'is_aspect': is_aspect},
    NULL::STRUCT(entity VARCHAR, phrase VARCHAR, is_aspect BOOLEAN)
);
COMMENT ON MACRO TABLE label_aspect IS 'In every later run, a phrase labelled true is in the result wherever it occurs, and one labelled false never is. Models learn from both.';
