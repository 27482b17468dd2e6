ALTER TABLE aspects ADD COLUMN aspect_id BIGINT;
ALTER TABLE aspects ADD COLUMN phrases VARCHAR;
ALTER TABLE aspects ADD COLUMN kind VARCHAR;
ALTER TABLE aspects ADD COLUMN aspect_en VARCHAR;
ALTER TABLE aspects ADD COLUMN wordings BIGINT;
ALTER TABLE aspects ADD COLUMN is_confirmed BOOLEAN;
COMMENT ON COLUMN aspects.aspect IS 'Its name: its commonest phrase when it was first found.';
COMMENT ON COLUMN aspects.aspect_id IS 'The same in every period, within an entity.';
COMMENT ON COLUMN aspects.phrases IS 'The spellings and synonyms that are counted in it, between commas.';
COMMENT ON COLUMN aspects.kind IS 'topic, product, person, place, organisation or tag. NULL in rows from Hubbub 0.2.';
COMMENT ON COLUMN aspects.aspect_en IS 'Its English name, or NULL where none is sure.';
COMMENT ON COLUMN aspects.wordings IS 'Its tweets, counting near-copies once. NULL in rows from Hubbub 0.2.';
COMMENT ON COLUMN aspects.is_confirmed IS 'Whether label_aspect said that it is an aspect.';
COMMENT ON COLUMN aspects.tweets IS 'Tweets that hold any of its phrases, retweets included.';
COMMENT ON COLUMN aspects.score IS 'The log-odds of its probability, or less where it had to wait for a place.';
COMMENT ON COLUMN aspect_tweets.aspect IS 'The aspect''s name.';
COMMENT ON COLUMN aspect_trends.aspect IS 'The aspect''s name.';

COMMENT ON COLUMN aspect_models.trained_on IS 'The period that the mixture was fitted to, or shipped.';
ALTER TABLE aspect_models ADD COLUMN coefficient_exclusivity DOUBLE;
ALTER TABLE aspect_models ADD COLUMN coefficient_noun DOUBLE;
ALTER TABLE aspect_models ADD COLUMN coefficient_proper_noun DOUBLE;
ALTER TABLE aspect_models ADD COLUMN coefficient_complete DOUBLE;
ALTER TABLE aspect_models ADD COLUMN coefficient_link DOUBLE;
ALTER TABLE aspect_models ADD COLUMN coefficient_authors DOUBLE;
ALTER TABLE aspect_models ADD COLUMN coefficient_own_rate DOUBLE;
COMMENT ON COLUMN aspect_models.coefficient_exclusivity IS 'Its expert''s coefficient of how much the phrase and the commonest others avoid each other. NULL for the paper''s method.';
COMMENT ON COLUMN aspect_models.coefficient_noun IS 'Its expert''s coefficient of the share of its wordings that use its name as a noun. NULL for the paper''s method.';
COMMENT ON COLUMN aspect_models.coefficient_proper_noun IS 'Its expert''s coefficient of the share that use it as a proper noun. NULL for the paper''s method.';
COMMENT ON COLUMN aspect_models.coefficient_complete IS 'Its expert''s coefficient of the share in which it is a whole noun phrase. NULL for the paper''s method.';
COMMENT ON COLUMN aspect_models.coefficient_link IS 'Its expert''s coefficient of the share that have a link. NULL for the paper''s method.';
COMMENT ON COLUMN aspect_models.coefficient_authors IS 'Its expert''s coefficient of the share that are not one author again. NULL for the paper''s method.';
COMMENT ON COLUMN aspect_models.coefficient_own_rate IS 'Its expert''s coefficient of the log of its rate over that in the other tweets, where that is below 1. NULL for the paper''s method.';

-- A new aspect's id is made from its name in the same way, in aspects/identity.py.
UPDATE aspects SET
    aspect_id = CAST('0x' || left(md5(aspect), 12) AS BIGINT),
    phrases = aspect,
    aspect_en = if(lang = 'en', aspect, NULL),
    is_confirmed = EXISTS (
        FROM hubbub_internal.corrections AS said
        WHERE said.entity = aspects.entity AND said.is_aspect AND said.phrases = [aspects.aspect]
    );
