-- Das and Kannan, section 2.1: whole noun phrases, at least once within four words of an adjective.
SELECT phrase_id
FROM phrases
WHERE is_requested OR (
    as_noun >= 1 AND well_opened >= 1 AND complete >= 1 AND near_adjective >= 1 AND name_words < words
)
