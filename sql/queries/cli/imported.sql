-- What the files after the first $1 came to.
SELECT
    sum(imported)::BIGINT AS imported,
    sum(duplicates)::BIGINT AS duplicates,
    sum(rejected)::BIGINT AS rejected
FROM (FROM main.import_files OFFSET $1)
