SET GLOBAL TimeZone = {timezone};
DELETE FROM hubbub_internal.entities;
INSERT INTO hubbub_internal.entities BY NAME FROM defined;
CREATE OR REPLACE VIEW main.tweets AS {query}
