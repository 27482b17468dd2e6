CREATE OR REPLACE MACRO link_entities(text) AS
hubbub_internal.given_wikipedia(
    CASE WHEN text IS NOT NULL THEN hubbub_internal.link_mentions(hubbub_mentions(text)) END
);
COMMENT ON MACRO link_entities IS 'The Wikipedia articles that a text mentions, each name linked to its commonest article: a list of (anchor, title, lang, commonness), the main entity first.';

CREATE OR REPLACE MACRO link_entity(text) AS struct_extract(list_first(link_entities(text)), 'title');
COMMENT ON MACRO link_entity IS 'The title of the main Wikipedia article that a text mentions, or NULL.';

CREATE OR REPLACE MACRO other_names(name) AS TABLE
WITH given AS (SELECT hubbub_internal.given_wikipedia(hubbub_name_key(name)) AS key),

article AS (
    SELECT a.lang, a.title
    FROM main.wikipedia_anchors AS a
    SEMI JOIN given USING (key)
    ORDER BY a.links DESC, a.lang, a.title
    LIMIT 1
),

articles AS (
    SELECT a.lang, a.title, 'title' AS source FROM article AS a
    UNION ALL
    SELECT if(a.lang = 'en', 'zh', 'en'), if(a.lang = 'en', t.title_zh, t.title_en), 'language link'
    FROM article AS a
    JOIN main.wikipedia_titles AS t ON a.title = if(a.lang = 'en', t.title_en, t.title_zh)
),

written AS (
    -- Nobody writes the "(company)" that tells one article from another.
    SELECT regexp_replace(a.title, '\s*\(.*\)$', '') AS other_name, a.lang, a.title, a.source
    FROM articles AS a
    UNION ALL
    SELECT regexp_replace(r.redirect, '\s*\(.*\)$', ''), r.lang, r.title, 'redirect'
    FROM main.wikipedia_redirects AS r
    SEMI JOIN articles USING (lang, title)
)

SELECT w.other_name, w.lang, w.title, w.source
FROM written AS w
WHERE hubbub_name_key(w.other_name) NOT IN (SELECT g.key FROM given AS g)
QUALIFY row_number() OVER (
    PARTITION BY hubbub_name_key(w.other_name) ORDER BY w.source = 'redirect', w.lang, w.other_name
) = 1
ORDER BY w.source = 'redirect', w.lang, w.other_name;
COMMENT ON MACRO TABLE other_names IS 'What else Wikipedia calls the article that a name most often stands for, in both languages: other_name, lang, title and source. Suggestions for define_entity.';
