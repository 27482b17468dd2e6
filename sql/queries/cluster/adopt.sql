SET GLOBAL TimeZone = {timezone};
CREATE OR REPLACE VIEW main.tweets AS {query}
