-- Pairs of viewpoints on one subject, the most lasting first.
WITH shown AS (FROM viewpoints SEMI JOIN report_viewpoints USING (entity, period))

SELECT a.viewpoint_id AS one, b.viewpoint_id AS other
FROM shown AS a
JOIN shown AS b USING (period, subject_id)
WHERE a.viewpoint_id < b.viewpoint_id
GROUP BY one, other
ORDER BY count(*) DESC, sum(least(a.tweets, b.tweets)) DESC, one, other
