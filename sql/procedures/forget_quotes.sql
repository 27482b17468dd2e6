CREATE OR REPLACE MACRO forget_quotes() AS TABLE
FROM hubbub_internal.call(
    'forget_quotes',
    MAP {},
    NULL::STRUCT(table_name VARCHAR, forgotten BIGINT),
    seen := hubbub_internal.seen('all', NULL, 'UTC')
);

COMMENT ON MACRO TABLE forget_quotes IS 'Blanks every stored quote whose tweet has left the source: the text in summaries, and every other result''s example. All counts stay.';
