DELETE FROM hubbub_internal.corrections WHERE entity = $entity AND phrases = [$phrase] AND is_aspect IS NOT NULL;

INSERT INTO hubbub_internal.corrections
SELECT $entity, coalesce(max(position), 0) + 1, [$phrase], $is_aspect
FROM hubbub_internal.corrections;
