-- A column without a comment takes the one that its namesakes in Hubbub's tables mostly have.
WITH
ours AS (
    FROM duckdb_columns()
    WHERE database_name = current_database() AND schema_name = 'main'
        AND table_name IN (SELECT name FROM hubbub_internal.objects WHERE NOT is_macro)
),
usual AS (
    SELECT column_name, comment
    FROM ours
    WHERE comment IS NOT NULL
    GROUP BY column_name, comment
    QUALIFY row_number() OVER (PARTITION BY column_name ORDER BY count(*) DESC, min(table_name)) = 1
)
SELECT table_name, column_name, usual.comment FROM ours JOIN usual USING (column_name) WHERE ours.comment IS NULL
