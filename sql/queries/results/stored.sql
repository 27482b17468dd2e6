SELECT seals.period, seals.signature
FROM hubbub_internal.results AS seals
LEFT JOIN (SELECT period, sum(contents) AS contents FROM ({contents}) GROUP BY period) AS now USING (period)
WHERE kind = $kind AND entity = $entity AND seals.contents = coalesce(now.contents, 0)
