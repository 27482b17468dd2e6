-- Follow each `sought` name to its article. Bots repair double redirects, so two are enough.
CREATE OR REPLACE TEMP TABLE found AS
SELECT s.source, p.lang, p.id, p.name, p.title, p.target, 0 AS redirects
FROM dumped_pages AS p
JOIN sought AS s ON s.lang = p.lang AND s.source = p.name;

INSERT INTO found
SELECT f.source, p.lang, p.id, p.name, p.title, p.target, 1
FROM dumped_pages AS p
JOIN found AS f ON f.lang = p.lang AND f.target = p.name;

INSERT INTO found
SELECT f.source, p.lang, p.id, p.name, p.title, p.target, 2
FROM dumped_pages AS p
JOIN found AS f ON f.lang = p.lang AND f.target = p.name AND f.redirects = 1;

CREATE OR REPLACE TEMP TABLE resolved AS
SELECT lang, source, id, name, title
FROM found
WHERE target IS NULL
QUALIFY row_number() OVER (PARTITION BY lang, source ORDER BY redirects, id) = 1;
