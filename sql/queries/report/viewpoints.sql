WITH starts AS (
    -- In a language's first period everything is new, which tells nothing.
    SELECT lang, min(starts_at) AS first_start FROM viewpoints WHERE entity = $entity AND grain = $grain GROUP BY lang
),

held AS (
    SELECT viewpoint_id, period, place, count(*) AS posts FROM report_assigned GROUP BY ALL
)

SELECT
    viewpoint_id, lang,
    map_from_entries(list((place, posts))) AS periods,
    min(place) FILTER (is_new AND starts_at > first_start) AS new_in
FROM held
JOIN report_viewpoints USING (viewpoint_id, period)
JOIN starts USING (lang)
GROUP BY viewpoint_id, lang
ORDER BY viewpoint_id < 0, sum(posts) DESC, viewpoint_id
