INSERT INTO main.import_rejects
SELECT files.name, hubbub_staged.rowid - files.first_row + 1, reason, record
FROM hubbub_staged
JOIN (
    SELECT unnest($files) AS file, unnest($names) AS name, unnest($first_rows) AS first_row
) AS files USING (file)
WHERE reason <> 'blank'
EXCEPT
SELECT file, position, reason, record FROM main.import_rejects
ORDER BY 1, 2;

DELETE FROM hubbub_staged WHERE reason IS NOT NULL;
