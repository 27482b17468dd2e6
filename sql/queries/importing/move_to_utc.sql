-- Local times in these files are in the zone named. Without one, any time is in the zone that its
-- id reveals: some tools write a local time as if it were UTC.
UPDATE hubbub_staged
SET created_at = CASE
    WHEN $timezone::VARCHAR IS NOT NULL THEN hubbub_in_utc(timezone($timezone::VARCHAR, created_at))
    WHEN abs(hubbub_seconds_to_id(number, created_at)) <= 15 * 3600
        THEN created_at + to_seconds(hubbub_zone_offset(hubbub_seconds_to_id(number, created_at)))
    ELSE created_at
END
WHERE (NOT is_utc OR $timezone::VARCHAR IS NULL) AND file IN (SELECT unnest($files));
