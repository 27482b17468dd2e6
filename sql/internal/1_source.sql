-- The user's tweets under Hubbub's names and types. Without a readable source this raises the
-- reason. With `uncommitted`, it instead has no rows unless some could be uncommitted.
CREATE OR REPLACE MACRO hubbub_internal.source(uncommitted := false) AS TABLE
FROM query(hubbub_source_sql(current_database(), txid_current(), uncommitted));

-- A UTC moment in the type of the source's own column, so that the filter reaches the scan.
CREATE OR REPLACE MACRO hubbub_internal.like_stamp(moment, stamp) AS
cast_to_type(CAST(moment AS VARCHAR) || '+00', stamp);

CREATE OR REPLACE MACRO hubbub_internal.rows_between(statement, since, before) AS TABLE
SELECT s.* EXCLUDE (hubbub_stamp)
FROM query(statement) AS s
WHERE s.hubbub_stamp >= hubbub_internal.like_stamp(since, s.hubbub_stamp)
    AND s.hubbub_stamp < hubbub_internal.like_stamp(before, s.hubbub_stamp);

CREATE OR REPLACE MACRO hubbub_internal.tweets_between(since, before, uncommitted := false) AS TABLE
FROM hubbub_internal.rows_between(hubbub_source_sql(current_database(), txid_current(), uncommitted), since, before);

-- Row hashes, summed modulo 2^64.
CREATE OR REPLACE MACRO hubbub_internal.checksum(row_hash) AS
CAST(coalesce(sum(row_hash), 0) & 18446744073709551615 AS UBIGINT);
