DELETE FROM hubbub_internal.corrections
WHERE entity = $entity AND ($phrases IS NULL OR list_has_any(phrases, CAST($phrases AS VARCHAR[])))
