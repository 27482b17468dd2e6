-- By now an id stands for one tweet, and a record found to be known already has none.
DELETE FROM hubbub_staged WHERE id IS NULL;

DELETE FROM hubbub_staged WHERE id IN (SELECT id FROM ({stored}));

DELETE FROM hubbub_staged
WHERE rowid IN (
    SELECT rowid
    FROM hubbub_staged
    WHERE hash(id) IN (SELECT hash(id) FROM hubbub_staged GROUP BY ALL HAVING count(*) > 1)
    QUALIFY rowid > min(rowid) OVER (PARTITION BY id)
);
