-- A row number or a rounded id may stand for several tweets. The first keeps it, and each
-- different tweet gets a suffix made from its content, so that a second import finds it again.
UPDATE hubbub_staged
SET id = id || '-' || hubbub_content_id(created_at, text, author)
WHERE rowid IN (
    WITH claims AS NOT MATERIALIZED (
        SELECT id, -1 AS row, false AS is_weak, created_at, text, author
        FROM ({stored})
        WHERE id IN (SELECT id FROM hubbub_staged)
        UNION ALL
        SELECT
            id,
            rowid,
            hubbub_may_be_shared(id, number) OR file IN (SELECT unnest($rounded_files::INTEGER[])),
            created_at,
            text,
            author
        FROM hubbub_staged
    ),

    contested AS (
        SELECT id, row, is_weak, hash(created_at, text) AS content, author
        FROM claims
        WHERE hash(id) IN (SELECT hash(id) FROM claims GROUP BY ALL HAVING count(*) > 1)
    )

    SELECT row
    FROM contested
    WINDOW claimants AS (PARTITION BY id ORDER BY is_weak, row)
    QUALIFY is_weak AND (
        content <> first(content) OVER claimants OR author <> first(author) OVER claimants
    )
);
