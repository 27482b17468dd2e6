CREATE OR REPLACE VIEW entity_keywords AS
SELECT entity, unnest(keywords) AS keyword, false AS excludes FROM hubbub_internal.entities
UNION ALL
SELECT entity, unnest(exclude), true FROM hubbub_internal.entities;
COMMENT ON VIEW entity_keywords IS 'The keywords given to define_entity, one a row.';
COMMENT ON COLUMN entity_keywords.entity IS 'The entity, in lower case.';
COMMENT ON COLUMN entity_keywords.keyword IS 'A keyword, in lower case and Simplified script.';
COMMENT ON COLUMN entity_keywords.excludes IS 'Whether it rules a tweet out rather than in.';
