CREATE OR REPLACE TEMP TABLE lost_summaries AS
SELECT quote.rowid AS place
FROM main.summaries AS quote
ANTI JOIN (
    FROM hubbub_internal.tweet_texts WHERE tweet_id IS NULL OR tweet_id IN (SELECT tweet_id FROM main.summaries)
) AS tweet
    ON quote.tweet_id IS NOT DISTINCT FROM tweet.tweet_id
    AND coalesce(quote.text_digest, hubbub_internal.digest(quote.text)) = hubbub_internal.digest(tweet.text)
WHERE quote.text <> '';

-- An example has no id of its own. It stays while one of its aspect's tweets has its text.
CREATE OR REPLACE TEMP TABLE lost_examples AS
SELECT quote.rowid AS place
FROM main.aspects AS quote
ANTI JOIN (
    SELECT evidence.entity, evidence.period, evidence.aspect, tweet.text AS example
    FROM main.aspect_tweets AS evidence
    JOIN hubbub_internal.tweet_texts AS tweet
        ON evidence.tweet_id IS NOT DISTINCT FROM tweet.tweet_id AND evidence.created_at = tweet.created_at
    WHERE tweet.text IN (SELECT example FROM main.aspects)
) USING (entity, period, aspect, example)
WHERE quote.example <> '';

UPDATE main.summaries SET text = '' WHERE rowid IN (FROM lost_summaries);
UPDATE main.aspects SET example = '' WHERE rowid IN (FROM lost_examples);

-- An encoder's embeddings tell of their texts, and are not kept by tweet.
DELETE FROM hubbub_internal.embeddings;

SELECT 'aspects' AS table_name, count(*) AS forgotten FROM lost_examples
UNION ALL
SELECT 'summaries', count(*) FROM lost_summaries;
