CREATE OR REPLACE VIEW hubbub_internal.chosen_tweets AS
SELECT
    {id} AS id, {created_at} AS created_at, {text} AS text,
    {author} AS author, {lang} AS lang, {retweet_of} AS retweet_of,
    * {others}
FROM {relation}
