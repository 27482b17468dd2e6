DELETE FROM hubbub_internal.corrections
WHERE entity = $entity AND ($phrase IS NULL OR list_contains(phrases, $phrase))
