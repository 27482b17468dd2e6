-- Das and Kannan, eq. 1.
CREATE OR REPLACE MACRO uniqueness(entity_tweets, all_tweets, theta := 10) AS
CAST(entity_tweets AS DOUBLE) / (all_tweets + theta);
COMMENT ON MACRO uniqueness IS 'How particular a phrase is to an entity, from the number of the entity''s tweets that hold it and the number of all tweets that do. theta is the support it needs.';

CREATE OR REPLACE MACRO aspect_score(entity, diversity, uniqueness, burstiness, period := NULL) AS
list_transform(
    [hubbub_aspect_score({
        'catalog': current_database(), 'entity': entity, 'period': period,
        'diversity': diversity, 'uniqueness': uniqueness, 'burstiness': burstiness
    })],
    lambda hubbub_outcome: hubbub_internal.unless_error(hubbub_outcome).score
)[1];
COMMENT ON MACRO aspect_score IS 'The probability that a phrase with these indicators is an aspect, under the entity''s latest model, or under the one that ranked a given period.';

CREATE OR REPLACE MACRO aspect_candidates(entity, period, method := 'default', timezone := 'UTC') AS TABLE
FROM hubbub_internal.call(
    'aspect_candidates',
    {'entity': entity, 'period': period, 'method': method, 'timezone': timezone},
    NULL::STRUCT(
        phrase VARCHAR, lang VARCHAR, diversity BIGINT, uniqueness DOUBLE, burstiness BIGINT,
        tweets BIGINT, other_tweets BIGINT, expected DOUBLE, label BOOLEAN
    ),
    seen := hubbub_internal.seen(period, NULL, timezone)
);
COMMENT ON MACRO TABLE aspect_candidates IS 'Every candidate phrase, with the indicators that discover_aspects uses: phrase, lang, diversity, uniqueness, burstiness, tweets, other_tweets, expected (the uses elsewhere that uniqueness allows for) and its offline label. Stores nothing.';

CREATE OR REPLACE MACRO phrase_uniqueness(entity, period, method := 'default', timezone := 'UTC') AS TABLE
SELECT c.phrase, c.lang, c.tweets AS entity_tweets, c.tweets + c.other_tweets AS all_tweets, c.uniqueness
FROM main.aspect_candidates(entity, period, method := method, timezone := timezone) AS c;
COMMENT ON MACRO TABLE phrase_uniqueness IS 'Each candidate phrase with its count in the entity''s tweets and in all the period''s tweets, and its uniqueness. With method := ''paper'', that is uniqueness(entity_tweets, all_tweets).';
