SELECT DISTINCT entity FROM entity_keywords
