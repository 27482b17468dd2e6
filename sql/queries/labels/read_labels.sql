WITH
given AS (
    SELECT
        CAST({entity} AS VARCHAR) AS entity,
        CAST(phrase AS VARCHAR) AS phrase,
        nullif(trim(CAST(is_aspect AS VARCHAR)), '') AS label
    FROM {relation}
)
SELECT
    entity,
    phrase,
    coalesce(
        TRY_CAST(label AS BOOLEAN),
        CASE TRY_CAST(label AS DOUBLE) WHEN 1 THEN true WHEN 0 THEN false END
    ) AS is_aspect,
    CASE WHEN is_aspect IS NULL THEN label END AS unreadable
FROM given
WHERE phrase IS NOT NULL AND label IS NOT NULL
