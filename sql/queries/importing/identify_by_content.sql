-- A tweet whose id is missing or rounded is known by its time, text and author. Most share their
-- time and text with no other, and need no comparing.
CREATE OR REPLACE TEMP TABLE hubbub_repeated AS
SELECT hubbub_content(created_at, text) AS content FROM hubbub_staged GROUP BY ALL HAVING count(*) > 1
UNION ALL
SELECT hubbub_content(created_at, text) AS content
FROM ({stored})
WHERE content IN (SELECT hubbub_content(created_at, text) FROM hubbub_staged);

UPDATE hubbub_staged
SET id = 'h' || hubbub_content_id(created_at, text, author)
WHERE
    number IS NULL
    AND (id IS NULL OR hubbub_has_exponent(id))
    AND hubbub_content(created_at, text) NOT IN (FROM hubbub_repeated);

-- Rows that agree in all three may yet be different tweets, as when people retweet at once and no
-- author is given: if anything else in the file tells them apart, they are numbered as copies and
-- all kept. So are the like rows of a file with neither times nor authors.
UPDATE hubbub_staged
SET
    id = CASE
        WHEN found.is_known THEN NULL
        WHEN number IS NOT NULL AND found.copy = 1 THEN id
        ELSE concat('h', hubbub_content_id(created_at, text, author), '-' || nullif(found.copy, 1))
    END
FROM (
    WITH marked AS NOT MATERIALIZED (
        SELECT
            *,
            hubbub_staged.rowid AS row,
            id IS NULL OR hubbub_has_exponent(id) OR has_rounded_ids AS is_nameless,
            hubbub_content(created_at, text) AS content
        FROM hubbub_staged
        JOIN hubbub_files USING (file)
        WHERE content IN (FROM hubbub_repeated)
    ),

    nameless AS (
        SELECT
            row,
            content,
            author,
            dense_rank() OVER (
                PARTITION BY file, content, author
                ORDER BY
                    id,
                    CASE WHEN author IS NULL OR created_at = created_at::DATE THEN hash(extra) END,
                    CASE WHEN author IS NULL AND is_undated THEN row END
            ) AS copy
        FROM marked
        WHERE is_nameless
    ),

    named AS (
        SELECT id, hubbub_content(created_at, text) AS content, author
        FROM ({stored})
        WHERE content IN (FROM hubbub_repeated)
        UNION
        SELECT id, content, author FROM marked WHERE NOT is_nameless
    ),

    known AS (
        SELECT row, count(*) AS copies
        FROM nameless
        JOIN named
            ON nameless.content = named.content
            AND coalesce(nameless.author = named.author, true)
        GROUP BY row
    )

    SELECT
        row,
        copy,
        copy <= coalesce(copies, 0)
        OR row > min(row) OVER (PARTITION BY content, author, copy) AS is_known
    FROM nameless
    LEFT JOIN known USING (row)
) AS found
WHERE hubbub_staged.rowid = found.row;
