-- Take the time from a Twitter id: in a file without readable times, and in the gaps of a file
-- whose other times agree with their ids.
UPDATE hubbub_staged
SET created_at = date_trunc('second', hubbub_time_in_id(number))
WHERE
    created_at IS NULL
    AND (
        file IN (SELECT unnest($untimed::INTEGER[]))
        OR written_time IS NULL AND file IN (SELECT unnest($agreeing::INTEGER[]))
    )
    AND hubbub_time_in_id(number) < hubbub_in_utc(now()) + INTERVAL 1 DAY;
