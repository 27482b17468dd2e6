ALTER TABLE viewpoints ADD COLUMN wordings BIGINT;
COMMENT ON COLUMN viewpoints.wordings IS 'Its tweets, counting near-copies once. NULL in rows from Hubbub 0.2.';
COMMENT ON COLUMN viewpoints.positive IS 'The share of its wordings that are positive towards the entity.';
COMMENT ON COLUMN viewpoints.neutral IS 'The share that are neutral towards it.';
COMMENT ON COLUMN viewpoints.negative IS 'The share that are negative towards it.';
COMMENT ON COLUMN tweet_viewpoints.sentiment IS 'positive, neutral or negative, towards the entity.';

COMMENT ON COLUMN aspects.sentiment IS 'The commonest mood towards it among its wordings: positive, neutral or negative.';
COMMENT ON COLUMN aspects.positive IS 'The share of its wordings that are positive towards it.';
COMMENT ON COLUMN aspects.neutral IS 'The share that are neutral towards it.';
COMMENT ON COLUMN aspects.negative IS 'The share that are negative towards it.';
ALTER TABLE aspects ADD COLUMN judged BIGINT;
COMMENT ON COLUMN aspects.judged IS 'The wordings that those shares are of: all, or a sample of 1,000. NULL in rows from Hubbub 0.2.';
ALTER TABLE aspect_tweets ALTER COLUMN sentiment DROP NOT NULL;
COMMENT ON COLUMN aspect_tweets.sentiment IS 'positive, neutral or negative, towards the aspect; NULL outside a large aspect''s sample.';
