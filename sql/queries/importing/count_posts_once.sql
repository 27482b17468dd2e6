-- Where each row has a post and a comment, the post's later rows are no records of it; and a row
-- without a comment, or one that is broken, is no record of a comment.
UPDATE hubbub_staged
SET reason = 'blank'
WHERE
    file = $posts + 1 AND text IS NULL
    OR rowid IN (
        SELECT rowid
        FROM hubbub_staged
        WHERE file = $posts AND (text IS NOT NULL OR reason = 'no text')
        QUALIFY text IS NULL OR rowid > min(rowid) OVER (PARTITION BY id, text, author)
    );
