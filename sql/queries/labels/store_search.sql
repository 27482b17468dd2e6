DELETE FROM main.aspect_model_searches
WHERE search_url = $search_url AND query = $query AND lang = $lang;

INSERT INTO main.aspect_model_searches
SELECT $search_url, $query, $lang, timezone('UTC', now()), position, title, $failure
FROM unnest(CAST($titles AS VARCHAR[])) WITH ORDINALITY AS found (title, position)
