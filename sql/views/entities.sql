CREATE OR REPLACE VIEW entity_keywords AS
SELECT entity, unnest(keywords) AS keyword, false AS excludes FROM hubbub_internal.entities
UNION ALL
SELECT entity, unnest(exclude), true FROM hubbub_internal.entities;
COMMENT ON VIEW entity_keywords IS 'The keywords given to define_entity, one a row.';
COMMENT ON COLUMN entity_keywords.entity IS 'The entity, in lower case.';
COMMENT ON COLUMN entity_keywords.keyword IS 'A keyword, in lower case and Simplified script.';
COMMENT ON COLUMN entity_keywords.excludes IS 'Whether it rules a tweet out rather than in.';

CREATE OR REPLACE VIEW entity_definitions AS
SELECT
    entity, query, parent AS "within", "filter",
    nullif(array_to_string(examples, chr(10)), '') AS examples,
    nullif(array_to_string(counterexamples, chr(10)), '') AS counterexamples,
    threshold
FROM hubbub_internal.entities;

COMMENT ON VIEW entity_definitions IS 'What was given to define_entity besides keywords, one entity a row.';
COMMENT ON COLUMN entity_definitions.query IS 'Its Boolean query.';
COMMENT ON COLUMN entity_definitions."within" IS 'Its parent.';
COMMENT ON COLUMN entity_definitions."filter" IS 'Its condition on the source''s columns.';
COMMENT ON COLUMN entity_definitions.examples IS 'Its examples, one a line.';
COMMENT ON COLUMN entity_definitions.counterexamples IS 'Its counterexamples, one a line.';
COMMENT ON COLUMN entity_definitions.threshold IS 'The least relevance of its tweets, if it has examples.';
