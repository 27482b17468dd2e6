UPDATE hubbub_staged
SET created_at = date_trunc('second', hubbub_time_in_id(number))
WHERE
    created_at IS NULL
    AND written_time IS NULL
    AND hubbub_time_in_id(number) < hubbub_in_utc(now()) + INTERVAL 1 DAY;
