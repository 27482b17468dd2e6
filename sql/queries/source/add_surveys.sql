SELECT
    slot,
    CAST(sum(tweets) AS BIGINT) AS tweets,
    hubbub_internal.checksum(checksum) AS checksum,
    CAST(sum(latin) AS BIGINT) AS latin,
    CAST(sum(chinese) AS BIGINT) AS chinese
FROM surveys
GROUP BY slot
ORDER BY slot
