UPDATE hubbub_staged
SET reason = 'deleted by its author', record = NULL
WHERE
    reason IS DISTINCT FROM 'a notice of deletion'
    AND id IN (SELECT id FROM hubbub_staged WHERE reason = 'a notice of deletion');

UPDATE hubbub_files
SET rejected = (SELECT count(*) FROM hubbub_staged WHERE file = hubbub_files.file AND reason <> 'blank');

INSERT INTO main.import_rejects
SELECT name, position, reason, record
FROM (
    SELECT file, reason, record, row_number() OVER (PARTITION BY file ORDER BY rowid) AS position
    FROM hubbub_staged
)
JOIN hubbub_files USING (file)
WHERE reason <> 'blank'
EXCEPT
SELECT file, position, reason, record FROM main.import_rejects
ORDER BY 1, 2;

-- A post that this import finds private or deleted may have come in with an earlier one.
CREATE OR REPLACE TEMP TABLE hubbub_removed AS
SELECT id
FROM ({stored})
SEMI JOIN (FROM hubbub_staged WHERE reason IN ('not public', 'deleted by its author'))
    USING (id, created_at);

DELETE FROM hubbub_staged WHERE reason IS NOT NULL;
DELETE FROM main.import_leftovers WHERE id IN (FROM hubbub_removed);
DELETE FROM main.tweets WHERE id::VARCHAR IN (FROM hubbub_removed);
