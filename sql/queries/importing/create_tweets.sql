CREATE TABLE main.tweets (
    id VARCHAR,
    created_at TIMESTAMP,
    text VARCHAR,
    author VARCHAR,
    lang VARCHAR,
    retweet_of VARCHAR,
    extra JSON
);
COMMENT ON TABLE main.tweets IS 'The tweets that Hubbub analyses.';
COMMENT ON COLUMN main.tweets.id IS 'The export''s id, or one made from the content where that is missing or does not tell tweets apart.';
COMMENT ON COLUMN main.tweets.created_at IS 'When it was posted, in UTC.';
COMMENT ON COLUMN main.tweets.text IS 'Its whole text.';
COMMENT ON COLUMN main.tweets.author IS 'Who posted it.';
COMMENT ON COLUMN main.tweets.lang IS 'Its language, if the export says.';
COMMENT ON COLUMN main.tweets.retweet_of IS 'The id of the tweet that it repeats.';
COMMENT ON COLUMN main.tweets.extra IS 'The export''s other columns, as text: extra ->> ''name''.';
