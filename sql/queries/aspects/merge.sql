-- Earlier merges that share a phrase join this one, whose first phrase names them all.
INSERT INTO hubbub_internal.corrections
SELECT
    $entity,
    (SELECT coalesce(max(position), 0) + 1 FROM hubbub_internal.corrections),
    $phrases || list_filter(
        coalesce(flatten(list(phrases ORDER BY position)), []), lambda phrase: phrase NOT IN $phrases
    ),
    NULL
FROM hubbub_internal.corrections
WHERE entity = $entity AND is_aspect IS NULL AND list_has_any(phrases, $phrases);

DELETE FROM hubbub_internal.corrections
WHERE entity = $entity AND is_aspect IS NULL AND list_has_any(phrases, $phrases)
    AND position < (SELECT max(position) FROM hubbub_internal.corrections);

SELECT entity, phrases[1] AS aspect, unnest(phrases) AS phrase
FROM hubbub_internal.corrections
WHERE position = (SELECT max(position) FROM hubbub_internal.corrections);
