CREATE OR REPLACE MACRO define_entity(
    name, keywords := [], exclude := [], query := NULL, "within" := NULL, "filter" := NULL,
    examples := [], counterexamples := [], threshold := NULL
) AS TABLE
FROM hubbub_internal.call(
    'define_entity',
    {
        'name': name, 'keywords': keywords, 'exclude': exclude, 'query': query, 'within': "within", 'filter': "filter",
        'examples': examples, 'counterexamples': counterexamples, 'threshold': threshold
    },
    NULL::STRUCT(entity VARCHAR, keywords VARCHAR[], exclude VARCHAR[])
);

COMMENT ON MACRO TABLE define_entity IS 'Says which tweets make up an entity: those that meet all that is given of keywords and exclusions, a Boolean query, a parent entity, a SQL filter, and examples of a topic. Replaces an earlier definition.';
