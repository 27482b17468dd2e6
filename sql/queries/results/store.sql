INSERT INTO {table} BY NAME
SELECT
    $entity AS entity, $period AS period, $grain AS grain,
    $period_start AS period_start, $period_end AS period_end, $run_id AS run_id,
    *
FROM new_rows
