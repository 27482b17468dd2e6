SELECT shortfall.lang, shortfall.reason, list(period ORDER BY starts_at)
FROM hubbub_internal.summary_links, unnest(shortfalls) AS each (shortfall)
WHERE {within} AND starts_at >= $start AND ends_at <= $end
GROUP BY ALL
ORDER BY ALL
