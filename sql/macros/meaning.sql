CREATE OR REPLACE MACRO text_similarity(a, b) AS hubbub_text_similarity(current_database(), a, b);
COMMENT ON MACRO text_similarity IS 'The cosine of two texts'' meanings, across languages too: near 0 if they are unrelated, and 1 if they say the same. NULL if either says nothing.';
