SELECT phrases, is_aspect
FROM hubbub_internal.corrections
WHERE entity = $entity
ORDER BY is_aspect IS NOT NULL, position
