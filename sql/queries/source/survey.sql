SELECT make_timestamp(slot * 900000000) AS slot, count(*), hubbub_internal.checksum(hubbub_hash)
FROM (
    -- Quarters of an hour since 1600, so that the division rounds down.
    SELECT (epoch_us(created_at) + 13000000 * 900000000::BIGINT) // 900000000 - 13000000 AS slot, hubbub_hash
    FROM hubbub_internal.tweets_between($start, $end)
) AS t
GROUP BY t.slot
ORDER BY t.slot
