SELECT sum(contents)
FROM (
    SELECT sum(hash(t)) AS contents FROM main.wikipedia_anchors AS t
    UNION ALL
    SELECT sum(hash(t)) FROM main.wikipedia_redirects AS t
    UNION ALL
    SELECT sum(hash(t)) FROM main.wikipedia_titles AS t
    UNION ALL
    SELECT sum(hash(t)) FROM hubbub_internal.wikipedia_topics AS t
)
