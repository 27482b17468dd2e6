-- Read one file's records into hubbub_staged, in one pass and in the file's order.
INSERT INTO hubbub_staged
WITH records AS (
{records}
),

written AS (
    SELECT
        {id} AS id,
        hubbub_whole_number(id) AS plain_number,
        {created_at} AS written_time,
        {text} AS text,
        {author} AS author,
        {lang} AS lang,
        {retweet_of} AS retweet_of,
        {extra} AS extra,
        records.*
    FROM records
),

tidied AS (
    SELECT * REPLACE (
        CASE WHEN plain_number IS NULL THEN hubbub_id(id) ELSE id END AS id,
        hubbub_known(hubbub_trimmed(written_time)) AS written_time,
        hubbub_trimmed(text) AS text,
        CASE
            WHEN retweet_of IS NULL OR retweet_of IN ('0', '-1', '0.0') THEN NULL
            WHEN hubbub_whole_number(retweet_of) IS NOT NULL THEN retweet_of
            WHEN NOT hubbub_has_exponent(retweet_of) THEN hubbub_id(retweet_of)
        END AS retweet_of
    )
    FROM written
),

guessed AS (SELECT *, {guessed_time} AS guessed_time FROM tidied),

local AS (SELECT *, coalesce(guessed_time, {local_time}) AS local_time FROM guessed),

judged AS (
    SELECT
        *,
        coalesce(local_time, {instant}) AS created_at,
        CASE
            WHEN fault IS NOT NULL THEN fault
            WHEN text IS NULL THEN if({is_blank}, 'blank', 'no text')
            WHEN {cut_short} THEN 'the row ends with its text, and lacks the columns after it'
            WHEN strlen(text) > $max_text_bytes THEN $too_long
        END AS reason
    FROM local
)

SELECT
    $file,
    id,
    CASE WHEN plain_number IS NULL THEN hubbub_whole_number(id) ELSE plain_number END,
    created_at,
    local_time IS NULL,
    CASE WHEN created_at IS NULL OR guessed_time IS NOT NULL THEN written_time END,
    text,
    hubbub_trimmed(author),
    CASE WHEN strlen(lang) = 2 AND lang >= 'a' THEN lang ELSE hubbub_known(hubbub_trimmed(lang)) END,
    retweet_of,
    extra,
    reason,
    CASE WHEN reason IS NOT NULL THEN {record} END
FROM judged;
