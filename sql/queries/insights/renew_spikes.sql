CREATE OR REPLACE TEMP TABLE renewed_spikes AS
SELECT $entity AS entity, coalesce(min(stored.run_id), $run_id) AS run_id, found.*
FROM found
LEFT JOIN (FROM main.spikes WHERE entity = $entity AND grain = $grain) AS stored USING (starts_at, kind)
GROUP BY ALL;

DELETE FROM main.spikes
WHERE entity = $entity AND grain = $grain AND (
    starts_at < $end AND ends_at > $start OR (starts_at, kind) IN (SELECT (starts_at, kind) FROM renewed_spikes)
);

INSERT INTO main.spikes BY NAME FROM renewed_spikes;
