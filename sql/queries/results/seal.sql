INSERT INTO hubbub_internal.seals BY NAME
SELECT $kind AS kind, $entity AS entity, $run_id AS run_id, sealed.*, coalesce(now.contents, 0) AS contents
FROM sealed
LEFT JOIN (SELECT period, sum(row_hash) AS contents FROM ({contents}) GROUP BY period) AS now USING (period)
