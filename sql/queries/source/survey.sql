SELECT
    make_timestamp(slot * 900000000) AS slot,
    count(*) AS tweets,
    hubbub_internal.checksum(hubbub_hash) AS checksum,
    -- Roughly how many are in Latin script, and how many in Chinese, which takes three bytes a
    -- character. Only the latter pay for the regular expressions.
    count(*) FILTER (NOT is_wide) AS latin,
    count(*) FILTER (CASE WHEN is_wide THEN regexp_matches(text, '\p{Han}') AND NOT regexp_matches(text, '\p{Hiragana}') END) AS chinese
FROM (
    SELECT
        -- Quarters of an hour since 1600, so that the division rounds down.
        (epoch_us(created_at) + 13000000 * 900000000::BIGINT) // 900000000 - 13000000 AS slot,
        hubbub_hash,
        text,
        strlen(text) > 1.5 * length(text) AS is_wide
    FROM hubbub_internal.tweets_between($start, $end)
) AS t
GROUP BY t.slot
ORDER BY t.slot
