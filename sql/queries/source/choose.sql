CREATE OR REPLACE VIEW hubbub_internal.chosen_tweets (id, created_at, text, author, lang, retweet_of) AS
SELECT {id}, {created_at}, {text}, {author}, {lang}, {retweet_of}
FROM {relation}
