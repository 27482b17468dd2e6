SELECT keywords, exclude FROM hubbub_internal.entities WHERE entity = $entity
