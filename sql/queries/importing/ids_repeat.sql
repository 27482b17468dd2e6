-- A quick look, which spares most imports the search for duplicates.
SELECT
    (SELECT count(DISTINCT hash(id)) < count(*) OR count(id) < count(*) FROM hubbub_staged)
    OR EXISTS (FROM ({stored}) AS stored SEMI JOIN hubbub_staged USING (id))
    OR EXISTS (FROM ({stored}) WHERE hubbub_is_content_id(id));
