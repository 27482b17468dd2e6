-- Pairs of viewpoints on one subject, the most lasting first.
SELECT viewpoint_en AS one, viewpoint_zh AS other
FROM viewpoint_alignments
SEMI JOIN report_viewpoints USING (entity, period)
GROUP BY one, other
ORDER BY sum(similarity) DESC, one, other
