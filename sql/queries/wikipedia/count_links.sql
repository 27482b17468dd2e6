-- The links whose text is wanted. A page's own title counts as an anchor too, with no links.
CREATE TEMP TABLE counted AS
SELECT lang, key, target, max(anchor) AS anchor, sum(links) AS links
FROM (
    SELECT lang, key, target, anchor, 1 AS links FROM dumped_links
    UNION ALL
    SELECT lang, key, name, title, 0 FROM dumped_pages
)
WHERE $everything OR key IN (FROM mentioned)
GROUP BY ALL;

CREATE TEMP TABLE sought AS SELECT DISTINCT lang, target AS source FROM counted;
