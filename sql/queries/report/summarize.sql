SELECT count(*) FROM summarize_viewpoints($entity, $period, grain := $grain, timezone := $timezone)
