-- The rules that say which phrases may be aspects, and how particular each is to the entity.
-- Each takes one row `p` of phrase_counts, and discover_aspects runs these same macros:
--
--     SELECT phrase, is_candidate(p), candidate_uniqueness(p) FROM phrase_counts('acme', '2013-03') AS p;

CREATE OR REPLACE MACRO hubbub_internal.in_half(p, uses_so) AS
uses_so >= p.uses / 2;

CREATE OR REPLACE MACRO hubbub_internal.is_product(p) AS
p.after_name >= greatest(3, p.uses / 4) OR p.starts_with_name AND hubbub_internal.in_half(p, p.as_proper_noun);

CREATE OR REPLACE MACRO is_candidate(p) AS
p.is_requested OR CASE p.method
    -- Das and Kannan, section 2.1: whole noun phrases, at least once within four words of an adjective.
    WHEN 'paper' THEN
        p.as_noun >= 1 AND p.well_opened >= 1 AND p.complete >= 1 AND p.near_adjective >= 1
        AND p.name_words < p.words
    ELSE
        p.voices >= 3
        AND (
            -- A noun phrase in half its uses. Delayed counts for delay, if that is a noun at all.
            hubbub_internal.in_half(p, p.as_noun + p.as_participle)
            AND (p.as_noun >= greatest(2, p.uses / 20) OR p.verbs_are_nouns AND NOT p.ends_in_opinion)
            AND hubbub_internal.in_half(p, p.well_opened)
            -- Or a noun made from a commoner verb, and pooled with it: donations, with donate.
            OR p.words = 1 AND p.as_derived_noun >= greatest(3, p.uses / 8)
        )
        -- The entity's name may only open it (meteor shower). What stands before the name is more
        -- of that name: Ada, in Ada Lovelace.
        AND (NOT hubbub_internal.in_half(p, p.with_name) OR p.starts_with_name AND p.name_words = 1)
        AND NOT hubbub_internal.in_half(p, p.before_name)
        -- Not only names and words like time or news, unless as in Acme News.
        AND p.name_words + if(hubbub_internal.is_product(p), 0, p.plain_words)
            + CAST(p.ends_in_number AS INTEGER) < p.words
        -- Such a word needs a noun before it: wait time, but not last night.
        AND (NOT p.ends_in_generic OR hubbub_internal.in_half(p, p.noun_opened))
        -- Where a hashtag is a whole sentence, a run of its words is a mere piece of it.
        AND (p.words = 1 OR p.is_spaced OR NOT hubbub_internal.in_half(p, p.as_hashtag))
        AND p.letters >= 2
END;
COMMENT ON MACRO is_candidate IS 'Whether a row of phrase_counts may be an aspect, by the rule of the row''s method.';

-- Uses in as much general text. Each further word makes a phrase about 30 times rarer.
CREATE OR REPLACE MACRO hubbub_internal.uses_by_chance(p) AS
p.all_words * greatest(1e-7, p.rarest * pow(0.03, p.words - 1));

-- Uses at its rate in the other tweets, shrunk: a handful of those are strays, not a background.
CREATE OR REPLACE MACRO hubbub_internal.uses_elsewhere(p) AS
p.all_wordings * (p.other_tweets / (p.all_other_tweets + 1000));

CREATE OR REPLACE MACRO expected_uses(p) AS
CASE p.method
    WHEN 'paper' THEN CAST(p.other_tweets AS DOUBLE)
    -- A table often holds one entity's tweets alone, and then eq. 1 is mere frequency. So a phrase
    -- must also be well above its rate in general text to be particular.
    ELSE greatest(15 * hubbub_internal.uses_by_chance(p), hubbub_internal.uses_elsewhere(p))
END;
COMMENT ON MACRO expected_uses IS 'For a row of phrase_counts, the uses of the phrase that have nothing to do with the entity.';

-- Das and Kannan, eq. 1.
CREATE OR REPLACE MACRO uniqueness(entity_tweets, all_tweets, theta := 10) AS
CAST(entity_tweets AS DOUBLE) / (all_tweets + theta);
COMMENT ON MACRO uniqueness IS 'How particular a phrase is to an entity, from the number of the entity''s tweets that hold it and the number of all tweets that do. theta is the support it needs.';

CREATE OR REPLACE MACRO candidate_uniqueness(p) AS
CASE p.method
    WHEN 'paper' THEN main.uniqueness(p.tweets, p.tweets + main.expected_uses(p))
    ELSE main.uniqueness(p.diversity, p.diversity + main.expected_uses(p))
END;
COMMENT ON MACRO candidate_uniqueness IS 'For a row of phrase_counts, the uniqueness that discover_aspects uses: of its tweets for the paper''s method, and otherwise of its diversity.';

-- The Poisson log-likelihood ratio, for what is seen more often than by chance.
CREATE OR REPLACE MACRO hubbub_internal.keyness(seen, by_chance) AS
seen * ln(greatest(seen / by_chance, 1)) - greatest(seen - by_chance, 0);

-- In place of the paper's web search, a noisy label: two votes of five.
CREATE OR REPLACE MACRO hubbub_internal.offline_label(p) AS
coalesce(
    p.correction,
    CAST(p.with_link >= 5 AS INTEGER)
    + CAST(p.as_hashtag >= 1 AS INTEGER)
    + CAST(p.near_opinion >= 3 AND p.near_opinion >= 0.4 * p.uses AS INTEGER)
    + CAST(p.complete >= 0.7 * p.uses AS INTEGER)
    + CAST(percent_rank() OVER (
        PARTITION BY p.lang ORDER BY hubbub_internal.keyness(p.diversity, hubbub_internal.uses_by_chance(p))
    ) >= 0.9 AS INTEGER)
    >= 2
);
