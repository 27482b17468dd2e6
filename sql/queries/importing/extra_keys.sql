SELECT DISTINCT unnest(json_keys(extra)) FROM hubbub_staged ORDER BY 1;
