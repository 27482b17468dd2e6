SELECT
    l.lang,
    (SELECT count(*) FROM main.wikipedia_articles WHERE lang = l.lang) AS articles,
    (SELECT count(*) FROM main.wikipedia_redirects WHERE lang = l.lang) AS redirects,
    (SELECT count(*) FROM main.wikipedia_anchors WHERE lang = l.lang) AS anchors,
    (SELECT count(*) FROM main.wikipedia_titles) AS language_links
FROM unnest($langs) AS l (lang)
ORDER BY l.lang
