ALTER TABLE summaries ADD COLUMN copies BIGINT;
ALTER TABLE summaries ADD COLUMN is_flood BOOLEAN;
ALTER TABLE summaries ADD COLUMN is_excerpt BOOLEAN DEFAULT false;
COMMENT ON COLUMN summaries.text IS 'The tweet, unchanged, or a passage of it if is_excerpt.';
COMMENT ON COLUMN summaries.copies IS 'The period''s tweets with this wording, retweets and near-copies included. NULL in a summary from before format 2.';
COMMENT ON COLUMN summaries.is_flood IS 'Whether those copies swamp the period: at least 20, and a tenth of its tweets. NULL if copies is.';
COMMENT ON COLUMN summaries.is_excerpt IS 'Whether the tweet was too long to show whole. A passage that stops within a sentence ends in an ellipsis.';
