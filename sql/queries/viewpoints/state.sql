SELECT state, (SELECT inputs FROM hubbub_internal.seals WHERE kind = 'viewpoints' AND {within} AND period = $period)
FROM hubbub_internal.viewpoint_states
WHERE {within} AND period = $period
