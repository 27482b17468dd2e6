FROM main.aspect_models
WHERE entity = $entity AND period = coalesce($period, period)
QUALIFY rank() OVER (ORDER BY run_id DESC, period_start DESC) = 1
ORDER BY component
