-- A file that has grown is read again whole. So its rejects will be found again, and its last
-- tweet goes unless the file still has it just so.
CREATE OR REPLACE TEMP TABLE hubbub_removed AS
SELECT id
FROM hubbub_internal.import_ends AS known
WHERE file = $name AND NOT EXISTS (
    FROM hubbub_staged AS staged
    WHERE
        staged.file = $file
        AND hash(created_at, text, author, lang, retweet_of, extra) = known.content
        AND coalesce(prefix(known.id, staged.id) OR prefix(known.id, 'h'), true)
);

DELETE FROM main.tweets WHERE id::VARCHAR IN (FROM hubbub_removed);
DELETE FROM main.import_leftovers WHERE id IN (FROM hubbub_removed);
UPDATE hubbub_internal.import_ends SET id = NULL WHERE file = $name AND id IN (FROM hubbub_removed);
DELETE FROM main.import_rejects WHERE file = $name;
