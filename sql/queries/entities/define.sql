DELETE FROM hubbub_internal.entities WHERE entity = $entity;
INSERT INTO hubbub_internal.entities
VALUES ($entity, $keywords, $exclude, $query, $parent, $filter, $filter_columns, $examples, $counterexamples, $topic, $threshold);
