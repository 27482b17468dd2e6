DELETE FROM hubbub_internal.results WHERE kind = $kind AND entity = $entity AND period IN $periods
