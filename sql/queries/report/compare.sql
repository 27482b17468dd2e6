FROM compare_entities($names, $period, k := $k, timezone := $timezone)
