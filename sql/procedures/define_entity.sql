CREATE OR REPLACE MACRO define_entity(name, keywords, exclude := []) AS TABLE
FROM hubbub_internal.call(
    'define_entity',
    {'name': name, 'keywords': keywords, 'exclude': exclude},
    NULL::STRUCT(entity VARCHAR, keywords VARCHAR[], exclude VARCHAR[])
);
COMMENT ON MACRO TABLE define_entity IS 'Says which tweets are about an entity: those with any of the keywords and none of the exclusions. Replaces an earlier definition.';
