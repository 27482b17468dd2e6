CREATE OR REPLACE MACRO use_encoder(model) AS TABLE
FROM hubbub_internal.call(
    'use_encoder',
    {'model': model},
    NULL::STRUCT(model VARCHAR, dimensions BIGINT)
);
COMMENT ON MACRO TABLE use_encoder IS 'From now on, meaning comes from this sentence-transformers model, by hub name or folder. It needs the encoder extra. NULL returns to the shipped vectors.';
