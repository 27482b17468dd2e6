-- How many records each file lost, and why it lost the first.
SELECT file, count(*) AS rejected, arg_min(reason, rowid) AS reason
FROM hubbub_staged
WHERE reason <> 'blank'
GROUP BY file;
