DELETE FROM {table} WHERE entity = $entity AND period_start >= $first_day AND period_end <= $last_day
