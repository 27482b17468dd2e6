FROM explain_change($entity, $period, baseline := $baseline, k := $k, timezone := $timezone)
