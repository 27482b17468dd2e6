SELECT viewpoint_en, viewpoint_zh
FROM viewpoint_alignments
SEMI JOIN report_viewpoints USING (entity, period)
GROUP BY viewpoint_en, viewpoint_zh
ORDER BY sum(similarity) DESC, viewpoint_en, viewpoint_zh
