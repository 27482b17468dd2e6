-- The posts in each bar of a chart.
SELECT list, bar, count(*) AS posts
FROM report_members
JOIN report_posts USING (post)
WHERE split_part(list, '/', 1) IN ('all', 'language', 'aspect') AND bar IS NOT NULL
GROUP BY ALL
