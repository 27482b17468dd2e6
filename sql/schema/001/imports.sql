CREATE TABLE import_files (
    file VARCHAR NOT NULL,
    imported BIGINT NOT NULL,
    duplicates BIGINT NOT NULL,
    rejected BIGINT NOT NULL,
    read_as VARCHAR NOT NULL,
    imported_at TIMESTAMP NOT NULL
);
COMMENT ON TABLE import_files IS 'One row for each file or sheet that an import read or skipped.';
COMMENT ON COLUMN import_files.file IS 'The file''s full path.';
COMMENT ON COLUMN import_files.imported IS 'Records added to tweets.';
COMMENT ON COLUMN import_files.duplicates IS 'Records of tweets that were there already, or came earlier in the same import.';
COMMENT ON COLUMN import_files.rejected IS 'Records kept in import_rejects instead.';
COMMENT ON COLUMN import_files.read_as IS 'The layout and the columns used, or why the file was skipped.';
COMMENT ON COLUMN import_files.imported_at IS 'When the import began, in UTC.';

CREATE TABLE import_rejects (
    file VARCHAR NOT NULL,
    position BIGINT NOT NULL,
    reason VARCHAR NOT NULL,
    record VARCHAR
);
COMMENT ON TABLE import_rejects IS 'Every record that an import could not read as a tweet.';
COMMENT ON COLUMN import_rejects.file IS 'The file''s full path.';
COMMENT ON COLUMN import_rejects.position IS 'Which of the file''s records it is, from 1. A header and empty lines do not count.';
COMMENT ON COLUMN import_rejects.reason IS 'What is wrong with it.';
COMMENT ON COLUMN import_rejects.record IS 'The record as the file has it, or its fields as JSON.';

CREATE TABLE import_leftovers (id VARCHAR NOT NULL, fields VARCHAR NOT NULL);
COMMENT ON TABLE import_leftovers IS 'Imported fields for which a tweets table of your own making has no column.';
COMMENT ON COLUMN import_leftovers.id IS 'The tweet''s id.';
COMMENT ON COLUMN import_leftovers.fields IS 'The fields, as a JSON object.';
