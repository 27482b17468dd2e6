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
