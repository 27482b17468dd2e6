SELECT
    query,
    lang,
    coalesce(list(title ORDER BY position) FILTER (title IS NOT NULL), []) AS titles,
    max(failure) AS failure
FROM main.aspect_model_searches
WHERE search_url = $search_url AND query IN (SELECT unnest(CAST($queries AS VARCHAR[])))
GROUP BY query, lang
