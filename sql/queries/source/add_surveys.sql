SELECT
    slot,
    CAST(sum(tweets) AS BIGINT) AS tweets,
    hubbub_internal.checksum(COLUMNS('^(hubbub_hash.*)$')) AS '\1',
    CAST(sum(wide) AS BIGINT) AS wide
FROM surveys
GROUP BY slot
ORDER BY slot
