SELECT period, starts_at, inputs, tweets, seals.contents = coalesce(now.contents, 0) AS is_intact, now.contents IS NOT NULL AS has_rows
FROM hubbub_internal.seals
LEFT JOIN (SELECT period, sum(row_hash) AS contents FROM ({contents}) GROUP BY period) AS now USING (period)
WHERE kind = $kind AND {within}
