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
        {text} AS body,
        {title} AS title,
        {withheld} AS withheld,
        {deletes} AS deletes,
        {latest} AS latest,
        {author} AS author,
        {lang} AS lang,
        {retweet_of} AS retweet_of,
        {extra} AS extra,
        records.*
    FROM records
),

titled AS (
    SELECT
        *,
        CASE
            WHEN title IS NULL THEN body
            WHEN hubbub_is_gone(body) THEN title
            ELSE if(prefix(body, title), body, hubbub_heading(title) || body)
        END AS marked_up
    FROM written
),

cleaned AS (SELECT *, {cleaning}(marked_up) AS text FROM titled),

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
    FROM cleaned
),

guessed AS (SELECT *, {guessed_time} AS guessed_time FROM tidied),

local AS (
    SELECT *, coalesce(guessed_time, {stated_local}, hubbub_local_time(written_time)) AS local_time
    FROM guessed
),

judged AS (
    SELECT
        *,
        coalesce(local_time, {stated_instant}, hubbub_instant(written_time)) AS written_at,
        CASE
            WHEN fault IS NOT NULL THEN fault
            WHEN deletes IS NOT NULL THEN 'a notice of deletion'
            WHEN withheld IS NOT NULL THEN withheld
            WHEN hubbub_is_gone(text) THEN if({is_blank}, 'blank', 'no text')
            WHEN {cut_short} THEN 'the row ends with its text, and lacks the columns after it'
            WHEN strlen(text) > $max_bytes THEN format('the text is longer than {{:,}} bytes', $max_bytes)
        END AS reason
    FROM local
)

SELECT
    $file,
    coalesce(deletes, id),
    CASE WHEN plain_number IS NULL THEN hubbub_whole_number(id) ELSE plain_number END,
    CASE WHEN latest IS NULL THEN written_at ELSE least(written_at, hubbub_instant(latest)) END,
    local_time IS NULL,
    CASE WHEN written_at IS NULL AND latest IS NULL OR guessed_time IS NOT NULL THEN written_time END,
    text,
    nullif(hubbub_trimmed(author), '[deleted]'),
    CASE WHEN strlen(lang) = 2 AND lang >= 'a' THEN lang ELSE hubbub_known(hubbub_trimmed(lang)) END,
    -- Where the export does not say which tweet is repeated, its retweets share an id made for it.
    CASE
        WHEN retweet_of IS NOT NULL OR NOT prefix(text, 'RT @') THEN retweet_of
        WHEN regexp_matches(text, '^RT @[^\s:]+:') THEN 'rt' || left(md5(text), 16)
    END,
    extra,
    reason,
    CASE
        WHEN reason IS NULL OR withheld IS NOT NULL OR {hides_faults} AND fault IS NOT NULL THEN NULL
        ELSE {record}
    END
FROM judged;
