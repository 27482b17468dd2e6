CREATE TEMP TABLE anchored AS
SELECT c.lang, c.key, c.anchor, c.links, r.id, r.name, r.title
FROM counted AS c
JOIN resolved AS r ON r.lang = c.lang AND r.source = c.target;

CREATE TEMP TABLE wanted_language_links AS
FROM dumped_language_links AS l
WHERE (l.lang, l.id) IN (SELECT (lang, id) FROM anchored)
    OR (l.other_lang, l.other_name) IN (SELECT (lang, name) FROM anchored)
    OR l.other_key IN (FROM mentioned);

CREATE TEMP TABLE bridges AS
SELECT l.*, p.title
FROM dumped_pages AS p
JOIN wanted_language_links AS l USING (lang, id)
WHERE p.target IS NULL;

CREATE OR REPLACE TEMP TABLE sought AS
SELECT DISTINCT other_lang AS lang, other_name AS source FROM bridges;
