COMMENT ON COLUMN viewpoints.viewpoint_id IS 'The same from period to period, and unique across languages, within one entity and grain. It is negative for ''other''.';
COMMENT ON COLUMN viewpoints.label IS 'Up to four phrases that most of its tweets hold a word of; or ''other'', for the tweets of a language that fit no viewpoint.';
COMMENT ON COLUMN viewpoints.is_new IS 'Whether this is the viewpoint''s first period. Never true of ''other''.';
