-- The topics of each title's English article. A Chinese one is read through its language link.
SELECT given.title, t.title, t.topics
FROM unnest($titles) AS given (title)
LEFT JOIN main.wikipedia_titles AS pair ON pair.title_zh = given.title
JOIN hubbub_internal.wikipedia_topics AS t ON t.title = coalesce(pair.title_en, given.title)
QUALIFY row_number() OVER (PARTITION BY given.title ORDER BY t.title) = 1
