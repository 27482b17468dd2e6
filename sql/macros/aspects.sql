CREATE OR REPLACE MACRO aspect_score(entity, diversity, uniqueness, burstiness, period := NULL) AS
list_transform(
    [hubbub_aspect_score({
        'catalog': current_database(), 'entity': entity, 'period': period,
        'diversity': diversity, 'uniqueness': uniqueness, 'burstiness': burstiness
    })],
    lambda hubbub_outcome: hubbub_internal.unless_error(hubbub_outcome).score
)[1];
COMMENT ON MACRO aspect_score IS 'The probability that a phrase with these indicators, and typical in all else, is an aspect, under the entity''s latest model, or under the one that ranked a given period.';

CREATE OR REPLACE MACRO phrase_counts(entity, period, method := 'default', timezone := 'UTC', rejected := true) AS TABLE
FROM hubbub_internal.call(
    'phrase_counts',
    {'entity': entity, 'period': period, 'method': method, 'timezone': timezone, 'rejected': rejected},
    NULL::STRUCT(
        phrase VARCHAR, lang VARCHAR, method VARCHAR, tweets BIGINT, wordings BIGINT,
        -- Measured only for candidates.
        diversity BIGINT, burstiness BIGINT, other_tweets BIGINT, all_other_tweets BIGINT,
        -- Its words. `rarest` is a share of general text.
        words BIGINT, letters BIGINT, plain_words BIGINT, name_words BIGINT, rarest DOUBLE,
        starts_with_name BOOLEAN, ends_in_number BOOLEAN, ends_in_generic BOOLEAN,
        ends_in_opinion BOOLEAN,
        -- Of the wordings with this very phrase, `uses`, how many use it so: see COUNTS in
        -- hubbub_udfs/aspects/tally.py.
        uses BIGINT, after_locative BIGINT, voices BIGINT, as_noun BIGINT, as_derived_noun BIGINT, as_participle BIGINT,
        as_proper_noun BIGINT, as_hashtag BIGINT, with_name BIGINT, after_name BIGINT,
        before_name BIGINT, well_opened BIGINT, noun_opened BIGINT, complete BIGINT,
        with_link BIGINT, near_adjective BIGINT, near_opinion BIGINT,
        -- Whether the analyst named it, and said that it is an aspect.
        is_requested BOOLEAN, correction BOOLEAN,
        -- Of the entity's tweets in the language.
        all_wordings BIGINT, all_words BIGINT, verbs_are_nouns BOOLEAN, is_spaced BOOLEAN
    ),
    seen := hubbub_internal.seen(period, NULL, timezone)
);
COMMENT ON MACRO TABLE phrase_counts IS 'Every phrase that recurs in the entity''s tweets, with the counts that is_candidate, expected_uses and candidate_uniqueness read. rejected := false leaves out those that are no candidates. Stores nothing.';

CREATE OR REPLACE MACRO aspect_candidates(entity, period, method := 'default', timezone := 'UTC') AS TABLE
SELECT
    p.phrase, p.lang, p.diversity, main.candidate_uniqueness(p) AS uniqueness, p.burstiness, p.tweets,
    p.other_tweets, main.expected_uses(p) AS expected, hubbub_internal.offline_label(p) AS label,
    p.wordings
FROM main.phrase_counts(entity, period, method := method, timezone := timezone, rejected := false) AS p
WHERE main.is_candidate(p)
ORDER BY p.diversity DESC, p.phrase, p.lang;
COMMENT ON MACRO TABLE aspect_candidates IS 'Every candidate phrase, with the indicators that discover_aspects uses: phrase, lang, diversity, uniqueness, burstiness, tweets, other_tweets, expected (the uses elsewhere that uniqueness allows for), its offline label, and wordings. Stores nothing.';

CREATE OR REPLACE MACRO phrase_uniqueness(entity, period, method := 'default', timezone := 'UTC') AS TABLE
SELECT c.phrase, c.lang, c.tweets AS entity_tweets, c.tweets + c.other_tweets AS all_tweets, c.uniqueness
FROM main.aspect_candidates(entity, period, method := method, timezone := timezone) AS c;
COMMENT ON MACRO TABLE phrase_uniqueness IS 'Each candidate phrase with its count in the entity''s tweets and in all the period''s tweets, and its uniqueness. With method := ''paper'', that is uniqueness(entity_tweets, all_tweets).';
