-- For each of `texts`, in order, its embedding if that is kept.
WITH wanted AS (SELECT place, md5(text)::UUID AS text_hash FROM texts)
SELECT embedding
FROM wanted
LEFT JOIN (
    SELECT DISTINCT ON (text_hash) text_hash, embedding
    FROM hubbub_internal.embeddings SEMI JOIN wanted USING (text_hash)
    WHERE model = $model
) USING (text_hash)
ORDER BY place;
