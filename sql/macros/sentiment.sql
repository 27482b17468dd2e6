CREATE OR REPLACE MACRO sentiment(text) AS hubbub_sentiment(text);
COMMENT ON MACRO sentiment IS 'Whether an English or Chinese text, judged on its own, is ''positive'', ''neutral'' or ''negative''.';

CREATE OR REPLACE MACRO sentiment_score(text) AS hubbub_sentiment_score(text);
COMMENT ON MACRO sentiment_score IS 'The probability that a text is positive less the probability that it is negative, from -1 to 1.';
