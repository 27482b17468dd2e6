SELECT shortfall.lang, shortfall.reason, list(period ORDER BY period_start)
FROM hubbub_internal.summary_links, unnest(shortfalls) AS each (shortfall)
WHERE {within}
GROUP BY ALL
ORDER BY ALL
