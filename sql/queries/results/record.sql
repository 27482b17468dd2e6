INSERT INTO main.hubbub_runs VALUES (
    $run_id, $procedure, $entity, $period,
    lower(trim($arguments ->> 'grain')), lower(trim($arguments ->> 'method')), CAST($arguments ->> 'seed' AS BIGINT),
    $timezone, $arguments,
    CAST($tweets_en AS BIGINT) + $tweets_zh, $tweets_en, $tweets_zh, $tweets_left_out,
    $converged, $iterations, $notes, $started_at, $seconds, $timings, $version
)
