SELECT
    CAST(t.id AS VARCHAR) AS id,
    {utc} AS created_at,
    CAST(t.text AS VARCHAR) AS text,
    CAST({author} AS VARCHAR) AS author,
    CAST({lang} AS VARCHAR) AS lang,
    CAST({retweet_of} AS VARCHAR) AS retweet_of,
    {stamp} AS hubbub_stamp,
    CAST({position} AS BIGINT) AS hubbub_position,
    CAST({size} AS BIGINT) AS hubbub_size,
    {more}
FROM {relation} AS t
