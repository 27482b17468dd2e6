-- The last tweet that each file gave, and where the file then ended. If the file turns out to have
-- been still growing, that tweet may have been cut short.
CREATE TABLE hubbub_internal.import_ends (
    file VARCHAR NOT NULL,
    size BIGINT NOT NULL,
    digest VARCHAR NOT NULL,
    id VARCHAR,
    content UBIGINT
);

COMMENT ON TABLE import_files IS 'One row for each file or sheet that an import read or skipped, and for each that the server''s watched folder failed to import.';
COMMENT ON COLUMN import_files.read_as IS 'The layout and the columns used, or why the file was skipped or failed.';
COMMENT ON COLUMN import_rejects.record IS 'The record as the file has it, or its fields as JSON. NULL if it is, or may be, private or deleted.';
