-- By now only the new tweets are staged. Of a file's, only the last can have been cut short.
CREATE OR REPLACE TEMP TABLE hubbub_outcomes AS
SELECT *, coalesce(new, 0) AS imported, records - imported - rejected AS duplicates
FROM hubbub_files
LEFT JOIN (SELECT file, count(*) AS new, max(rowid) AS last FROM hubbub_staged GROUP BY file) USING (file);

MERGE INTO hubbub_internal.import_ends
USING (
    SELECT name AS file, size, digest, id, hash(created_at, text, author, lang, retweet_of, extra) AS content
    FROM hubbub_staged
    RIGHT JOIN hubbub_outcomes ON hubbub_staged.rowid = last
) AS latest USING (file)
WHEN MATCHED AND latest.id IS NOT NULL THEN UPDATE BY NAME
WHEN NOT MATCHED THEN INSERT BY NAME;

INSERT INTO main.import_files
(SELECT name, imported, duplicates, rejected, read_as, $at FROM hubbub_outcomes ORDER BY file)
UNION ALL
SELECT unnest($skipped::VARCHAR[]), 0, 0, 0, 'Skipped. ' || unnest($causes::VARCHAR[]), $at;

SELECT sum(imported), sum(duplicates), sum(rejected) FROM hubbub_outcomes;
