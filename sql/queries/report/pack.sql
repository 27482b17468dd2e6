-- Chooses the largest size of list at which the posts fit in the file. A list that is longer keeps
-- its most repeated wordings in a quarter of the places, and a random draw in the others.
CREATE OR REPLACE TEMP TABLE report_entries AS
WITH by_copies AS (
    SELECT *, row_number() OVER (PARTITION BY list ORDER BY copies DESC, draw) AS place
    FROM report_wordings
    JOIN linked USING (list)
),

ranked AS (
    SELECT *, row_number() OVER (PARTITION BY list ORDER BY draw) AS drawn FROM by_copies
)

SELECT
    number, post, copies, mood,
    least(wordings, if(copies > 1, 4 * place - 3, NULL), drawn * 4 / 3) / room AS least_size
FROM ranked
WHERE least_size <= list_max($sizes);

CREATE OR REPLACE TEMP TABLE report_size AS
WITH costs AS (
    SELECT least_size, $entry_bytes AS bytes FROM report_entries
    UNION ALL
    SELECT min(least_size), any_value($post_bytes + strlen(left(text, $longest)) + coalesce(strlen(author), 0))
    FROM report_entries
    JOIN report_posts USING (post)
    GROUP BY post
),

totals AS (
    SELECT size, sum(bytes) FILTER (least_size <= size) AS bytes
    FROM costs, unnest($sizes) AS t (size)
    GROUP BY size
)

SELECT coalesce(max(size), list_min($sizes)) AS size FROM totals WHERE bytes <= $budget;

SELECT size FROM report_size
