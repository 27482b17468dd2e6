SELECT period, sum(hash(t)) AS contents FROM {table} AS t WHERE entity = $entity GROUP BY period
