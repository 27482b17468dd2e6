DELETE FROM hubbub_internal.results
WHERE kind = $kind AND entity = $entity AND period IN (SELECT period FROM sealed);

INSERT INTO hubbub_internal.results BY NAME
SELECT $kind AS kind, $entity AS entity, $run_id AS run_id, sealed.*, coalesce(now.contents, 0) AS contents
FROM sealed
LEFT JOIN (SELECT period, sum(contents) AS contents FROM ({contents}) GROUP BY period) AS now USING (period);
