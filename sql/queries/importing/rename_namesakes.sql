-- A row number or a rounded id may stand for several tweets. The first keeps it, and each
-- different tweet gets a suffix made from its content, so that a second import finds it again.
UPDATE hubbub_staged
SET id = id || '-' || hubbub_content_id(created_at, text, author)
WHERE rowid IN (
    WITH staged AS NOT MATERIALIZED (
        SELECT
            hash(id) AS claim,
            rowid AS row,
            hubbub_may_be_shared(id, number)
            OR list_contains($weak_files::INTEGER[], file) AS is_weak,
            hash(created_at, text) AS content,
            CASE WHEN author IS NOT NULL THEN hash(author) END AS writer
        FROM hubbub_staged
    ),

    claims AS (
        FROM (
            FROM staged
            UNION ALL
            SELECT
                hash(id),
                -1,
                false,
                hash(created_at, text),
                CASE WHEN author IS NOT NULL THEN hash(author) END
            FROM ({stored})
        )
        WHERE claim IN (SELECT claim FROM staged WHERE is_weak)
    ),

    holders AS (
        SELECT claim, arg_min(content, rank) AS content, arg_min_null(writer, rank) AS writer
        FROM (SELECT *, row + (is_weak::BIGINT << 60) AS rank FROM claims)
        GROUP BY claim
    )

    SELECT row
    FROM claims
    JOIN holders USING (claim)
    WHERE is_weak AND (claims.content <> holders.content OR claims.writer <> holders.writer)
);
