INSERT INTO main.hubbub_runs VALUES (
    $run_id, $procedure, $entity, $period,
    lower(trim($arguments ->> 'grain')), $arguments ->> 'method', CAST($arguments ->> 'seed' AS BIGINT),
    $timezone, $arguments,
    $tweets_used, coalesce(CAST($tweets ->> 'en' AS BIGINT), 0), coalesce(CAST($tweets ->> 'zh' AS BIGINT), 0), $tweets_left_out,
    $converged, $iterations, $notes, $started_at, $seconds, $timings, $version, $source
)
