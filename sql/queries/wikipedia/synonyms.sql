-- Phrases that stand for one article. At least one of them is its title or a redirect to it; the
-- others may also be a common text of links to it.
WITH anchors AS MATERIALIZED (FROM phrases JOIN main.wikipedia_anchors USING (key)),

named AS (
    SELECT phrase, lang, title FROM phrases JOIN main.wikipedia_redirects USING (key)
    UNION
    SELECT phrase, lang, title FROM anchors WHERE hubbub_name_key(title) = key
),

senses AS (
    SELECT phrase, lang, title, 2 AS weight FROM named
    UNION ALL
    SELECT phrase, lang, title, commonness FROM anchors WHERE commonness >= $least_commonness
),

chosen AS (
    SELECT s.phrase, s.lang, s.title
    FROM senses AS s
    JOIN named AS n USING (lang, title)
    QUALIFY row_number() OVER (
        PARTITION BY s.phrase ORDER BY n.phrase <> s.phrase DESC, s.weight DESC, s.lang, s.title
    ) = 1
)

SELECT list(phrase ORDER BY phrase) AS phrases
FROM chosen
GROUP BY lang, title
HAVING count(*) > 1 AND bool_or((phrase, lang, title) IN (SELECT (phrase, lang, title) FROM named))
ORDER BY phrases
