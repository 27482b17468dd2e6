-- The files or sheets to be stored: what Python knows of each, and how many records it has.
CREATE OR REPLACE TEMP TABLE hubbub_files AS
SELECT *, 0::BIGINT AS rejected
FROM hubbub_facts
JOIN (
    SELECT file, count(*) - hubbub_count(reason = 'blank') AS records FROM hubbub_staged GROUP BY file
) USING (file);
