CREATE OR REPLACE MACRO import_wikipedia(path, only_mentioned := true) AS TABLE
FROM hubbub_internal.call(
    'import_wikipedia',
    {'path': path, 'only_mentioned': only_mentioned},
    NULL::STRUCT(lang VARCHAR, articles BIGINT, redirects BIGINT, anchors BIGINT, language_links BIGINT),
    seen := CASE WHEN CAST(only_mentioned AS VARCHAR) = 'true' THEN hubbub_internal.seen('all', NULL, 'UTC') END
);
COMMENT ON MACRO TABLE import_wikipedia IS 'Reads pages-articles and langlinks dumps of the English and Chinese Wikipedias into the wikipedia_ tables, replacing an earlier import. By default it keeps only what your tweets mention.';
