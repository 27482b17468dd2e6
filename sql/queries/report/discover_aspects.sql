SELECT DISTINCT period
FROM discover_aspects(
    $entity, $period, k := $k, method := $method, seed := $seed, timezone := $timezone, judge_all := $judge_all
)
