DELETE FROM {table} WHERE entity = $entity AND period IN $periods
