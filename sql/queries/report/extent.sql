SELECT
    count(*) AS posts,
    min(created_at) AS first,
    max(created_at) AS last,
    bool_and(created_at = date_trunc('day', created_at)) AS is_date_only,
    bool_and(coalesce(starts_with(author, $generated_author), false)) AS is_generated
FROM entity_tweets($entity, $period, timezone := $timezone)
