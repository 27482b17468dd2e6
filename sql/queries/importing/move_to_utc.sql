-- Local times in these files are in the zone named; without one, in the zone their ids reveal.
UPDATE hubbub_staged
SET created_at = CASE
    WHEN $timezone::VARCHAR IS NOT NULL THEN hubbub_in_utc(timezone($timezone::VARCHAR, created_at))
    WHEN abs(hubbub_seconds_to_id(number, created_at)) <= 15 * 3600
        THEN created_at + to_seconds(hubbub_zone_offset(hubbub_seconds_to_id(number, created_at)))
    ELSE created_at
END
WHERE NOT is_utc AND file IN (SELECT unnest($files));
