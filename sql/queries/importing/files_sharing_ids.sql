-- Files in which one id has both several times and several texts, as when `id` is the author's.
SELECT DISTINCT file
FROM hubbub_staged
WHERE hash(id) IN (SELECT hash(id) FROM hubbub_staged GROUP BY ALL HAVING count(id) > 1)
GROUP BY file, id
HAVING min(created_at) < max(created_at) AND min(hash(text)) < max(hash(text));
