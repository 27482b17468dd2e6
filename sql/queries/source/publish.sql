CREATE OR REPLACE VIEW hubbub_internal.tweet_texts AS
SELECT CAST(t.id AS VARCHAR) AS tweet_id, {utc} AS created_at, CAST(t.text AS VARCHAR) AS text
FROM {relation} AS t
