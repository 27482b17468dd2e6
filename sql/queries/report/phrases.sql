-- A viewpoint's label follows each period's words. Each phrase is checked against the viewpoint's
-- wordings in the whole report, so that one busy day, or one retweet, does not name it.
WITH labels AS (
    SELECT viewpoint_id, coalesce(wordings, tweets) AS wordings, string_split(label, ', ') AS phrases
    FROM report_viewpoints
    WHERE viewpoint_id > 0
),

phrases AS (
    SELECT viewpoint_id, phrase, sum(wordings / list_position(phrases, phrase)) AS lead
    FROM labels, unnest(phrases) AS t (phrase)
    GROUP BY viewpoint_id, phrase
    QUALIFY row_number() OVER (PARTITION BY viewpoint_id ORDER BY lead DESC, phrase) <= $candidates
),

drawn AS (
    FROM report_wordings
    JOIN (SELECT DISTINCT viewpoint_id, 'viewpoint/0/' || viewpoint_id AS list FROM labels) USING (list)
    QUALIFY row_number() OVER (PARTITION BY list ORDER BY draw) <= $sample
),

texts AS (
    SELECT viewpoint_id, lower(text) AS text FROM drawn JOIN report_posts USING (post)
)

SELECT viewpoint_id, phrase, avg(CAST(contains(text, lower(phrase)) AS INTEGER)) AS coverage
FROM phrases
JOIN texts USING (viewpoint_id)
GROUP BY viewpoint_id, phrase, lead
ORDER BY viewpoint_id, coverage * lead DESC, lead DESC, phrase
