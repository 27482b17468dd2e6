CREATE OR REPLACE MACRO pos_tags(tokens) AS hubbub_pos_tags(tokens);

COMMENT ON MACRO pos_tags IS
    'The Universal part of speech (NOUN, ADJ, VERB...) of each token in a list, in the language that the list is in.';

CREATE OR REPLACE MACRO noun_phrases(text) AS hubbub_noun_phrases(text);

COMMENT ON MACRO noun_phrases IS
    'The noun phrases of a text, as a list in lower case and Simplified script.';

CREATE OR REPLACE MACRO language(text) AS hubbub_language(text);

COMMENT ON MACRO language IS
    'The ISO code of a text''s language, or NULL for one that Hubbub does not analyse.';
