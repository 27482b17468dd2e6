-- The files in which no record was understood, and what was wrong with the first.
SELECT file, arg_min(nullif(reason, 'blank'), rowid)
FROM hubbub_staged
GROUP BY file
HAVING bool_and(coalesce(reason NOT IN ('not public', 'a notice of deletion'), false));
