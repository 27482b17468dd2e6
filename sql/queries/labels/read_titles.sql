-- A headline that was syndicated counts once.
SELECT DISTINCT CAST(title AS VARCHAR) AS title
FROM {relation}
WHERE title IS NOT NULL
ORDER BY ALL
