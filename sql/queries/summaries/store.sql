INSERT INTO main.summaries BY NAME
SELECT $entity AS entity, $run_id AS run_id, period, grain, period_start, period_end, unnest(picks, max_depth := 2)
FROM new_summaries;

INSERT INTO hubbub_internal.summary_links BY NAME
SELECT $entity AS entity, $run_id AS run_id, * EXCLUDE (picks) FROM new_summaries;
