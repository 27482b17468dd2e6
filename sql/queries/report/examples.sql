-- For paper, where nothing opens: each aspect's most repeated post, and then some drawn at random.
WITH marked AS (
    SELECT *, copies > 1 AND row_number() OVER (PARTITION BY list ORDER BY copies DESC, draw) = 1 AS is_top
    FROM report_wordings
    WHERE starts_with(list, 'aspect/')
),

chosen AS (
    FROM marked QUALIFY row_number() OVER (PARTITION BY list ORDER BY is_top DESC, hash(list, post)) <= $examples
)

SELECT list, text, lang, created_at, copies
FROM chosen
JOIN report_posts USING (post)
ORDER BY list, is_top DESC, post
