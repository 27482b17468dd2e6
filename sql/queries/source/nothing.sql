SELECT
    none AS id, CAST(none AS TIMESTAMP) AS created_at, none AS text,
    none AS author, none AS lang, none AS retweet_of,
    CAST(none AS TIMESTAMP) AS hubbub_stamp,
    CAST(none AS BIGINT) AS hubbub_position,
    CAST(none AS BIGINT) AS hubbub_size,
    CAST(none AS UBIGINT) AS hubbub_hash,
    CAST(none AS UBIGINT) AS hubbub_hash_all,
    CAST(none AS BOOLEAN) AS hubbub_passes
FROM (SELECT CAST({condition} AS VARCHAR) AS none)
WHERE none IS NOT NULL
