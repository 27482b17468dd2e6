SELECT state FROM hubbub_internal.viewpoint_links WHERE entity = $entity AND period = $period
