CREATE OR REPLACE MACRO sentiment(text, target := NULL) AS
    if(target IS NULL, hubbub_sentiment(text), hubbub_sentiment_towards(text, target));
COMMENT ON MACRO sentiment IS 'Whether a text is ''positive'', ''neutral'' or ''negative'': as a whole, or towards a target, which matches as a keyword does. NULL if the text lacks the target, or is in a language that Hubbub does not analyse.';

CREATE OR REPLACE MACRO sentiment_score(text, target := NULL) AS
    if(target IS NULL, hubbub_sentiment_score(text), hubbub_sentiment_score_towards(text, target));
COMMENT ON MACRO sentiment_score IS 'The probability that sentiment is positive less the probability that it is negative, from -1 to 1.';
