-- Roughly how many tweets are in Latin script, and how many in Chinese, which takes three bytes a
-- character. Only the latter pay for the regular expression.
SELECT
    count(*) FILTER (NOT is_wide),
    count(*) FILTER (CASE WHEN is_wide THEN regexp_matches(text, '^\P{Hiragana}*\p{Han}\P{Hiragana}*$') END)
FROM (
    SELECT text, strlen(text) > 1.5 * length(text) AS is_wide
    FROM hubbub_internal.tweets_between($start, $end)
)
