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

-- A tweet that was stored without its id is not stored again with it.
DELETE FROM hubbub_staged
WHERE rowid IN (
    SELECT min(staged.rowid)
    FROM hubbub_staged AS staged
    JOIN (FROM ({stored}) WHERE hubbub_is_content_id(id)) AS known
        ON hubbub_content(staged.created_at, staged.text) = hubbub_content(known.created_at, known.text)
    WHERE NOT hubbub_is_content_id(staged.id) AND coalesce(staged.author = known.author, true)
    GROUP BY known.id
);
