DELETE FROM hubbub_internal.corrections WHERE entity = $entity AND phrases = [$phrase];

INSERT INTO hubbub_internal.corrections
SELECT $entity, coalesce(max(position), 0) + 1, [$phrase], $is_aspect
FROM hubbub_internal.corrections;
