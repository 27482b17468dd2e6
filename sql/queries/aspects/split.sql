-- The phrase leaves any merge. A merge of one phrase is then the record that it stands alone.
DELETE FROM hubbub_internal.corrections
WHERE entity = $entity AND is_aspect IS NULL AND list_has_any(phrases, $phrases)
    AND len(list_filter(phrases, lambda phrase: phrase NOT IN $phrases)) < 2;

UPDATE hubbub_internal.corrections
SET phrases = list_filter(phrases, lambda phrase: phrase NOT IN $phrases)
WHERE entity = $entity AND is_aspect IS NULL AND list_has_any(phrases, $phrases);

INSERT INTO hubbub_internal.corrections
SELECT $entity, coalesce(max(position), 0) + 1, [$phrase], NULL
FROM hubbub_internal.corrections;
