-- A chain also starts a viewpoint when it first has room for an old subject. So for each birth: the
-- share of the language's wordings that hold its first phrase in that period, and before it.
WITH drawn AS (
    SELECT lang, period AS place, lower(text) AS text
    FROM report_posts
    WHERE side = 0 AND post = wording
    QUALIFY row_number() OVER (PARTITION BY lang, period ORDER BY hash(post)) <= $sample
)

SELECT
    viewpoint_id,
    avg(CAST(contains(text, lower(phrase)) AS INTEGER)) FILTER (place = new_in) AS share,
    avg(CAST(contains(text, lower(phrase)) AS INTEGER)) FILTER (place < new_in) AS share_before
FROM births
JOIN drawn USING (lang)
WHERE place BETWEEN new_in - $lookback AND new_in
GROUP BY viewpoint_id
