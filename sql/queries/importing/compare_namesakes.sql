-- Judge each record that has the id of an earlier one, but not its content. It is
--   a namesake: another tweet, which gets a suffix made from its content and so is found again;
--   whole: the same tweet, of which the earlier record has only the start; or
--   a version: the same tweet with another text.
CREATE OR REPLACE TEMP TABLE hubbub_verdicts AS
WITH claims AS NOT MATERIALIZED (
    SELECT id, number, created_at, text, author, file, rowid AS row FROM hubbub_staged
    UNION ALL
    SELECT id, NULL, created_at, text, author, NULL, -1 FROM ({stored})
),

contested AS (
    SELECT *, hubbub_plain(text) AS words
    FROM claims
    LEFT JOIN hubbub_files USING (file)
    WHERE id IS NOT NULL AND hash(id) IN (
        SELECT hash(id)
        FROM claims
        GROUP BY ALL
        HAVING min(hash(created_at, text, author)) < max(hash(created_at, text, author)) AND max(row) >= 0
    )
),

-- Files that give one id to several texts, as when it is the author's or the parent post's.
sharing AS (
    SELECT file
    FROM contested
    GROUP BY file, id
    HAVING min(text) < max(text) AND (
        min(created_at) < max(created_at)
        OR NOT bool_or(is_exact OR contains(text, '…'))
    )
),

weighed AS (
    SELECT
        *,
        row >= 0 AND (
            hubbub_may_be_shared(id, number)
            OR has_rounded_ids
            OR file IN (FROM sharing WHERE file IS NOT NULL)
        ) AS is_weak
    FROM contested
),

paired AS (
    SELECT
        *,
        first(struct_pack(created_at, words, author)) OVER (PARTITION BY id ORDER BY is_weak, row) AS holder
    FROM weighed
)

SELECT
    row,
    id,
    text,
    CASE
        WHEN is_weak THEN CASE
            WHEN created_at <> holder.created_at OR author <> holder.author THEN 'namesake'
            -- The earlier record may lack the title.
            WHEN words <> holder.words AND NOT suffix(words, hubbub_heading('') || holder.words)
                THEN 'namesake'
        END
        WHEN prefix(holder.words, hubbub_start_of(words)) THEN NULL
        WHEN abs(epoch(created_at - holder.created_at)) > 86400 THEN 'namesake'
        WHEN prefix(words, hubbub_start_of(holder.words)) THEN 'whole'
        ELSE 'version'
    END AS verdict
FROM paired
WHERE verdict IS NOT NULL;

UPDATE hubbub_staged
SET id = id || '-' || hubbub_content_id(created_at, text, author)
WHERE rowid IN (SELECT row FROM hubbub_verdicts WHERE verdict = 'namesake');

SELECT verdict, count(*) FROM hubbub_verdicts GROUP BY ALL;
