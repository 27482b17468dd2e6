-- A calendar grain has one chain. Each range is a chain of its own.
SELECT period, period_start, period_end, viewpoints, tweets_en, tweets_zh, tweets_left_out
FROM hubbub_internal.viewpoint_links
WHERE entity = $entity AND grain = $grain AND (grain <> 'range' OR period = $period)
ORDER BY period_start
