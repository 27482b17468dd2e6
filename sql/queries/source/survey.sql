SELECT
    make_timestamp(slot * 900000000) AS slot,
    count(*) AS tweets,
    hubbub_internal.checksum(COLUMNS('^(hubbub_hash.*)$')) AS '\1',
    count(*) FILTER (is_wide) AS wide
FROM (
    SELECT
        -- Quarters of an hour since 1600, so that the division rounds down.
        (epoch_us(created_at) + 13000000 * 900000000::BIGINT) // 900000000 - 13000000 AS slot,
        COLUMNS('^hubbub_hash'),
        strlen(text) > 1.5 * length(text) AS is_wide
    FROM hubbub_internal.tweets_between($start, $end)
) AS t
GROUP BY t.slot
ORDER BY t.slot
