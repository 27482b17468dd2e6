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

-- The other examples have no tweets listed at all. They stay while any tweet has their text.
CREATE OR REPLACE TEMP TABLE lost_texts AS
WITH quotes AS (
    SELECT example FROM main.spikes
    UNION SELECT example FROM main.changes
    UNION SELECT example FROM main.entity_comparisons
)
FROM quotes WHERE example <> ''
EXCEPT
SELECT text FROM hubbub_internal.tweet_texts WHERE text IN (FROM quotes);

CREATE OR REPLACE TEMP TABLE forgotten AS
SELECT 'aspects' AS table_name, count(*) AS forgotten FROM lost_examples
UNION ALL
SELECT 'changes', count(*) FROM main.changes SEMI JOIN lost_texts USING (example)
UNION ALL
SELECT 'entity_comparisons', count(*) FROM main.entity_comparisons SEMI JOIN lost_texts USING (example)
UNION ALL
SELECT 'spikes', count(*) FROM main.spikes SEMI JOIN lost_texts USING (example)
UNION ALL
SELECT 'summaries', count(*) FROM lost_summaries;

UPDATE main.changes SET example = '' WHERE example IN (FROM lost_texts);
UPDATE main.entity_comparisons SET example = '' WHERE example IN (FROM lost_texts);
UPDATE main.spikes SET example = '' WHERE example IN (FROM lost_texts);
UPDATE main.summaries SET text = '' WHERE rowid IN (FROM lost_summaries);
UPDATE main.aspects SET example = '' WHERE rowid IN (FROM lost_examples);

-- An encoder's embeddings tell of their texts, and are not kept by tweet.
DELETE FROM hubbub_internal.embeddings;

FROM forgotten;
