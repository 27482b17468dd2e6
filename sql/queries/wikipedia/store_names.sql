DELETE FROM main.wikipedia_titles;
DELETE FROM main.wikipedia_anchors;
DELETE FROM main.wikipedia_redirects;
DELETE FROM main.wikipedia_articles;
DELETE FROM hubbub_internal.wikipedia_topics;

CREATE TEMP TABLE counterparts AS
SELECT b.lang, b.title, b.other_lang, b.other_key, coalesce(r.title, b.other_title) AS other_title
FROM bridges AS b
LEFT JOIN resolved AS r ON r.lang = b.other_lang AND r.source = b.other_name;

INSERT INTO main.wikipedia_titles
SELECT title, other_title FROM counterparts WHERE lang = 'en'
UNION
SELECT other_title, title FROM counterparts WHERE lang = 'zh'
ORDER BY ALL;

-- COMMONNESS (Meij et al., 2012). A language without a dump of its own still gets its titles.
INSERT INTO main.wikipedia_anchors
SELECT *, coalesce(links / nullif(sum(links) OVER same_name, 0), 1 / count(*) OVER same_name)
FROM (
    SELECT lang, key, max(anchor), title, sum(links) AS links
    FROM (
        SELECT lang, key, anchor, title, links FROM anchored
        UNION ALL
        SELECT other_lang, other_key, other_title, other_title, 0
        FROM counterparts
        WHERE other_lang NOT IN $langs
    )
    GROUP BY ALL
)
WINDOW same_name AS (PARTITION BY lang, key)
ORDER BY lang, key, links DESC, title;

CREATE TEMP TABLE kept_titles AS
WITH commonest AS (
    SELECT lang, title
    FROM main.wikipedia_anchors
    QUALIFY $everything OR rank() OVER (PARTITION BY lang, key ORDER BY links DESC) = 1
)

FROM commonest
UNION
SELECT 'zh', title_zh FROM main.wikipedia_titles SEMI JOIN commonest ON lang = 'en' AND title = title_en
UNION
SELECT 'en', title_en FROM main.wikipedia_titles SEMI JOIN commonest ON lang = 'zh' AND title = title_zh;

CREATE TEMP TABLE kept AS
SELECT lang, id, name, title FROM dumped_pages JOIN kept_titles USING (lang, title) WHERE target IS NULL;

-- A redirect to a section names a part of the article's subject, not the subject.
INSERT INTO main.wikipedia_redirects
SELECT p.lang, p.key, p.title, k.title
FROM dumped_pages AS p
JOIN kept AS k ON k.lang = p.lang AND k.name = p.target
WHERE NOT p.is_section
ORDER BY ALL;

COPY (SELECT lang, p.title, lead FROM dumped_pages AS p JOIN kept USING (lang, id))
TO $leads (FORMAT parquet, ROW_GROUP_SIZE 2048);
