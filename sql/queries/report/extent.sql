SELECT
    min(created_at) AS first,
    max(created_at) AS last,
    bool_and(coalesce(starts_with(author, $generated_author), false)) AS is_generated
FROM entity_tweets($entity, $period, timezone := $timezone)
