SELECT EXISTS (
    FROM hubbub_internal.results
    WHERE entity = $entity AND period_start >= $first_day AND period_end <= $last_day
)
