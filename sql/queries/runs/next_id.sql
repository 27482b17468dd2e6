SELECT coalesce(max(run_id), 0) + 1 FROM main.hubbub_runs
