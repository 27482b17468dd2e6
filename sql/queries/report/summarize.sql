SELECT period, lang, viewpoint_id, text, coverage, copies, is_flood, is_excerpt
FROM summarize_viewpoints($entity, $period, grain := $grain, timezone := $timezone)
ORDER BY period_start, position
