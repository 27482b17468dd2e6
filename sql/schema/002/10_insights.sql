CREATE TABLE spikes (
    entity VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    grain VARCHAR NOT NULL,
    period_start DATE NOT NULL,
    period_end DATE NOT NULL,
    run_id BIGINT NOT NULL,
    starts_at TIMESTAMP NOT NULL,
    ends_at TIMESTAMP NOT NULL,
    kind VARCHAR NOT NULL,
    tweets BIGINT NOT NULL,
    expected DOUBLE NOT NULL,
    drivers VARCHAR,
    example VARCHAR
);

COMMENT ON TABLE spikes IS 'A stretch of time in which something about an entity was far from what earlier tweets led to expect. Each is stored once, whichever calls found it.';
COMMENT ON COLUMN spikes.period IS 'The hour, day or other unit in which it began.';
COMMENT ON COLUMN spikes.run_id IS 'The run that first found it.';
COMMENT ON COLUMN spikes.starts_at IS 'When it began, in UTC.';
COMMENT ON COLUMN spikes.ends_at IS 'The first moment after it, in UTC.';
COMMENT ON COLUMN spikes.kind IS 'volume, negative, aspect, copies, or coverage: collection seems to have started, stopped or skipped.';
COMMENT ON COLUMN spikes.tweets IS 'All tweets, the negative ones, or those with the first driver, with the near-copies in a unit as one; or the copies of one text.';
COMMENT ON COLUMN spikes.expected IS 'How many of those there would usually be.';
COMMENT ON COLUMN spikes.drivers IS 'Up to three phrases whose use rose most, between commas.';
COMMENT ON COLUMN spikes.example IS 'A tweet that shows it.';

CREATE TABLE entity_comparisons (
    entity VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    grain VARCHAR NOT NULL,
    period_start DATE NOT NULL,
    period_end DATE NOT NULL,
    run_id BIGINT NOT NULL,
    relation VARCHAR NOT NULL,
    rank INTEGER NOT NULL,
    aspect VARCHAR NOT NULL,
    aspect_id BIGINT NOT NULL,
    aspect_en VARCHAR,
    lang VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    tweets BIGINT NOT NULL,
    wordings BIGINT NOT NULL,
    share DOUBLE NOT NULL,
    rivals_share DOUBLE NOT NULL,
    lift DOUBLE NOT NULL,
    lift_low DOUBLE NOT NULL,
    lift_high DOUBLE NOT NULL,
    positive DOUBLE NOT NULL,
    neutral DOUBLE NOT NULL,
    negative DOUBLE NOT NULL,
    judged BIGINT NOT NULL,
    example VARCHAR NOT NULL,
    rivals VARCHAR NOT NULL,
    starts_at TIMESTAMP NOT NULL,
    ends_at TIMESTAMP NOT NULL
);

COMMENT ON TABLE entity_comparisons IS 'An aspect that sets an entity apart from its rivals, or that all of them share. An entity has one comparison in a period: its latest.';
COMMENT ON COLUMN entity_comparisons.relation IS 'distinctive or shared.';
COMMENT ON COLUMN entity_comparisons.rank IS 'From 1 within the relation: the clearest difference, or the aspect that all have most of.';
COMMENT ON COLUMN entity_comparisons.aspect_id IS 'The same for all the entities. In aspects, an entity may know it by another.';
COMMENT ON COLUMN entity_comparisons.kind IS 'topic, product, person, place, organisation or tag.';
COMMENT ON COLUMN entity_comparisons.tweets IS 'The entity''s tweets that hold it.';
COMMENT ON COLUMN entity_comparisons.wordings IS 'Those, counting near-copies once.';
COMMENT ON COLUMN entity_comparisons.share IS 'Of the entity''s wordings in the language.';
COMMENT ON COLUMN entity_comparisons.rivals_share IS 'Of all its rivals'' together.';
COMMENT ON COLUMN entity_comparisons.lift IS 'share over rivals_share, with half a wording added to each so that it is finite.';
COMMENT ON COLUMN entity_comparisons.lift_low IS 'The lower end of its 95% interval.';
COMMENT ON COLUMN entity_comparisons.lift_high IS 'The upper end.';
COMMENT ON COLUMN entity_comparisons.positive IS 'The share of its wordings that are positive towards it.';
COMMENT ON COLUMN entity_comparisons.neutral IS 'The share that are neutral.';
COMMENT ON COLUMN entity_comparisons.negative IS 'The share that are negative.';
COMMENT ON COLUMN entity_comparisons.example IS 'A typical tweet of the entity''s.';
COMMENT ON COLUMN entity_comparisons.judged IS 'The wordings that those shares are of: all, or a sample of 1,000.';
COMMENT ON COLUMN entity_comparisons.rivals IS 'The entities that it was compared with, between commas.';

CREATE TABLE changes (
    entity VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    grain VARCHAR NOT NULL,
    period_start DATE NOT NULL,
    period_end DATE NOT NULL,
    run_id BIGINT NOT NULL,
    rank INTEGER NOT NULL,
    aspect VARCHAR NOT NULL,
    aspect_id BIGINT NOT NULL,
    aspect_en VARCHAR,
    lang VARCHAR NOT NULL,
    is_clear BOOLEAN NOT NULL,
    tweets BIGINT NOT NULL,
    baseline_tweets BIGINT NOT NULL,
    share DOUBLE NOT NULL,
    baseline_share DOUBLE NOT NULL,
    contribution DOUBLE NOT NULL,
    negative DOUBLE,
    baseline_negative DOUBLE,
    judged BIGINT NOT NULL,
    baseline_judged BIGINT NOT NULL,
    mood_contribution DOUBLE NOT NULL,
    example VARCHAR NOT NULL,
    baseline VARCHAR NOT NULL,
    starts_at TIMESTAMP NOT NULL,
    ends_at TIMESTAMP NOT NULL
);

COMMENT ON TABLE changes IS 'An aspect''s part in the change between a baseline and a period. An entity has one baseline for a period: its latest.';
COMMENT ON COLUMN changes.rank IS 'From 1: the clear changes first, and the largest of them first.';
COMMENT ON COLUMN changes.is_clear IS 'Whether its share of the people, or of those who blame it, changed by more than chance, allowing for all the aspects that were tested.';
COMMENT ON COLUMN changes.tweets IS 'The period''s tweets that hold it, retweets included.';
COMMENT ON COLUMN changes.baseline_tweets IS 'The baseline''s.';
COMMENT ON COLUMN changes.share IS 'Of the entity''s tweets in the period and language.';
COMMENT ON COLUMN changes.baseline_share IS 'The same in the baseline.';
COMMENT ON COLUMN changes.contribution IS 'What it adds to the entity''s growth in tweets a day: 0.2 is 20 percentage points. A tweet can hold several aspects.';
COMMENT ON COLUMN changes.negative IS 'The share of its wordings that are negative towards it; NULL without any.';
COMMENT ON COLUMN changes.baseline_negative IS 'The same in the baseline.';
COMMENT ON COLUMN changes.judged IS 'The wordings that its mood is of: all, or a sample.';
COMMENT ON COLUMN changes.baseline_judged IS 'The same in the baseline.';
COMMENT ON COLUMN changes.mood_contribution IS 'How far the share of all the entity''s wordings that blame it has fallen. Below 0, it made the mood worse.';
COMMENT ON COLUMN changes.example IS 'A typical tweet, from whichever of the two has the greater share.';
COMMENT ON COLUMN changes.baseline IS 'The period that it was compared with.';
