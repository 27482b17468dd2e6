-- Take a missing time from the id, where the file's ids hold times and this one is the tweet's own.
UPDATE hubbub_staged
SET created_at = make_timestamp(hubbub_seconds_in_id(number) * 1_000_000)
WHERE
    created_at IS NULL
    AND number >= ($least_ids::BIGINT[])[list_position($files::INTEGER[], file)]
    AND hubbub_seconds_in_id(number) < epoch(now()) + 86400
    AND (file, number) NOT IN (
        SELECT file, number
        FROM hubbub_staged
        WHERE number IS NOT NULL
        GROUP BY ALL
        HAVING min(hash(text)) < max(hash(text)) AND number % 10 <> 0  -- Rounded ids are shared too.
    );

UPDATE hubbub_staged
SET
    reason = CASE
        WHEN written_time IS NOT NULL THEN 'unreadable time: ' || left(written_time, 80)
        WHEN created_at IS NOT NULL THEN 'impossible time: ' || created_at
        ELSE 'no time'
    END,
    record = json_object(
        'id', id,
        'created_at', coalesce(written_time, created_at::VARCHAR),
        'text', text,
        'author', author,
        'lang', lang,
        'retweet_of', retweet_of,
        'extra', extra
    )
WHERE
    reason IS NULL
    AND (created_at IS NULL OR created_at NOT BETWEEN '1970-01-01' AND '2200-01-01');
