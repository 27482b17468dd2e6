CREATE OR REPLACE VIEW viewpoint_tweet_texts AS
SELECT
    assigned.* EXCLUDE (text_digest, starts_at, ends_at), viewpoints.lang, viewpoints.label,
    if(hubbub_internal.is_own_text(text_digest, texts.text, min(texts.text) OVER same = max(texts.text) OVER same), texts.text, NULL) AS text,
    assigned.starts_at, assigned.ends_at
FROM main.tweet_viewpoints AS assigned
JOIN main.viewpoints USING (entity, period, viewpoint_id)
LEFT JOIN hubbub_internal.tweet_texts AS texts USING (tweet_id, created_at)
WINDOW same AS (PARTITION BY entity, period, viewpoint_id, assigned.rowid)
-- One row for each, even where the source repeats an id.
QUALIFY row_number() OVER (same ORDER BY hubbub_internal.is_own_text(text_digest, texts.text, true) DESC) = 1;
COMMENT ON VIEW viewpoint_tweet_texts IS 'tweet_viewpoints with each tweet''s text and its viewpoint''s label, to drill down into.';
COMMENT ON COLUMN viewpoint_tweet_texts.tweet_id IS 'The tweet''s id, as text.';
COMMENT ON COLUMN viewpoint_tweet_texts.viewpoint_id IS 'Its viewpoint; see viewpoints.';
COMMENT ON COLUMN viewpoint_tweet_texts.created_at IS 'When it was posted, in UTC.';
COMMENT ON COLUMN viewpoint_tweet_texts.sentiment IS 'positive, neutral or negative, towards the entity.';
COMMENT ON COLUMN viewpoint_tweet_texts.lang IS 'The language''s ISO code, such as en.';
COMMENT ON COLUMN viewpoint_tweet_texts.label IS 'The viewpoint''s label in this period.';
COMMENT ON COLUMN viewpoint_tweet_texts.text IS 'The text, read from the source; NULL if the tweet is gone.';
