ALTER TABLE viewpoints ADD COLUMN subject_id BIGINT;
UPDATE viewpoints AS v SET subject_id = coalesce((
    SELECT min(least(viewpoint_en, viewpoint_zh)) FROM viewpoint_alignments AS a
    WHERE a.entity = v.entity AND a.period = v.period AND v.viewpoint_id IN (viewpoint_en, viewpoint_zh)
), viewpoint_id);
COMMENT ON COLUMN viewpoints.subject_id IS 'Shared by the period''s viewpoints that are on one subject in different languages: the lowest of their ids.';
COMMENT ON TABLE viewpoint_alignments IS 'One row for each subject that is held in both English and Chinese in one period. viewpoints.subject_id covers all languages.';

COMMENT ON COLUMN viewpoints.label_en IS 'Those parts of the label whose English is sure, or NULL if none is.';
COMMENT ON COLUMN viewpoints.keywords_en IS 'Those keywords whose English is sure, or NULL if none is.';
COMMENT ON COLUMN viewpoint_topics.keywords_en IS 'Those keywords whose English is sure, or NULL if none is.';

COMMENT ON COLUMN aspects.lang IS 'The language''s ISO code, such as en.';
COMMENT ON COLUMN aspect_trends.lang IS 'The language''s ISO code, such as en.';
COMMENT ON COLUMN aspect_model_labels.lang IS 'The language''s ISO code, such as en.';
COMMENT ON COLUMN aspect_model_searches.lang IS 'The language''s ISO code, such as en.';
COMMENT ON COLUMN summaries.lang IS 'The language''s ISO code, such as en.';
COMMENT ON COLUMN viewpoints.lang IS 'The language''s ISO code, such as en.';
