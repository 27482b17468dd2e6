-- A label has one phrase. A merge has several, the first of which names them, and no is_aspect.
CREATE TABLE hubbub_internal.corrections (
    entity VARCHAR NOT NULL,
    position BIGINT NOT NULL,
    phrases VARCHAR[] NOT NULL,
    is_aspect BOOLEAN
);

CREATE TABLE aspects (
    entity VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    grain VARCHAR NOT NULL,
    period_start DATE NOT NULL,
    period_end DATE NOT NULL,
    run_id BIGINT NOT NULL,
    rank INTEGER NOT NULL,
    aspect VARCHAR NOT NULL,
    lang VARCHAR NOT NULL,
    score DOUBLE NOT NULL,
    probability DOUBLE NOT NULL,
    diversity BIGINT NOT NULL,
    uniqueness DOUBLE NOT NULL,
    burstiness BIGINT NOT NULL,
    tweets BIGINT NOT NULL,
    share DOUBLE NOT NULL,
    sentiment VARCHAR NOT NULL,
    positive DOUBLE NOT NULL,
    neutral DOUBLE NOT NULL,
    negative DOUBLE NOT NULL,
    peak_at TIMESTAMP NOT NULL,
    example VARCHAR NOT NULL
);
COMMENT ON TABLE aspects IS 'A talking point about an entity in a period.';
COMMENT ON COLUMN aspects.entity IS 'The entity, in lower case.';
COMMENT ON COLUMN aspects.period IS 'The period; with a grain, the sub-period.';
COMMENT ON COLUMN aspects.grain IS 'day, week, month, quarter, year or range.';
COMMENT ON COLUMN aspects.period_start IS 'The period''s first day.';
COMMENT ON COLUMN aspects.period_end IS 'The period''s last day.';
COMMENT ON COLUMN aspects.run_id IS 'The run in hubbub_runs.';
COMMENT ON COLUMN aspects.rank IS '1 is the top.';
COMMENT ON COLUMN aspects.aspect IS 'The phrase, in its commonest spelling.';
COMMENT ON COLUMN aspects.lang IS 'en or zh.';
COMMENT ON COLUMN aspects.score IS 'What ranks it; comparable only within one entity and period.';
COMMENT ON COLUMN aspects.probability IS 'The model''s probability that it is an aspect.';
COMMENT ON COLUMN aspects.diversity IS 'Differently worded tweets that hold it.';
COMMENT ON COLUMN aspects.uniqueness IS 'From 0 to 1: how particular it is to the entity.';
COMMENT ON COLUMN aspects.burstiness IS 'The sum of its Kleinberg burst levels; 1 is steady.';
COMMENT ON COLUMN aspects.tweets IS 'Tweets that hold it in any inflection, retweets included.';
COMMENT ON COLUMN aspects.share IS 'Those as a share of the entity''s analysed tweets in the period and language.';
COMMENT ON COLUMN aspects.sentiment IS 'The commonest among its tweets: positive, neutral or negative.';
COMMENT ON COLUMN aspects.positive IS 'The share of its tweets that are positive.';
COMMENT ON COLUMN aspects.neutral IS 'The share of its tweets that are neutral.';
COMMENT ON COLUMN aspects.negative IS 'The share of its tweets that are negative.';
COMMENT ON COLUMN aspects.peak_at IS 'Its first tweet in the busiest hour of its busiest day, in UTC.';
COMMENT ON COLUMN aspects.example IS 'A typical tweet.';

CREATE TABLE aspect_tweets (
    entity VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    grain VARCHAR NOT NULL,
    period_start DATE NOT NULL,
    period_end DATE NOT NULL,
    run_id BIGINT NOT NULL,
    aspect VARCHAR NOT NULL,
    tweet_id VARCHAR,
    created_at TIMESTAMP NOT NULL,
    day DATE NOT NULL,
    sentiment VARCHAR NOT NULL
);
COMMENT ON TABLE aspect_tweets IS 'A tweet that holds an aspect.';
COMMENT ON COLUMN aspect_tweets.entity IS 'The entity, in lower case.';
COMMENT ON COLUMN aspect_tweets.period IS 'The period; with a grain, the sub-period.';
COMMENT ON COLUMN aspect_tweets.grain IS 'day, week, month, quarter, year or range.';
COMMENT ON COLUMN aspect_tweets.period_start IS 'The period''s first day.';
COMMENT ON COLUMN aspect_tweets.period_end IS 'The period''s last day.';
COMMENT ON COLUMN aspect_tweets.run_id IS 'The run in hubbub_runs.';
COMMENT ON COLUMN aspect_tweets.aspect IS 'The phrase, in its commonest spelling.';
COMMENT ON COLUMN aspect_tweets.tweet_id IS 'The tweet''s id, as text.';
COMMENT ON COLUMN aspect_tweets.created_at IS 'The tweet''s time, in UTC.';
COMMENT ON COLUMN aspect_tweets.day IS 'Its day in the run''s time zone.';
COMMENT ON COLUMN aspect_tweets.sentiment IS 'positive, neutral or negative, given the mix of moods in the entity''s tweets.';

CREATE TABLE aspect_trends (
    entity VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    grain VARCHAR NOT NULL,
    period_start DATE NOT NULL,
    period_end DATE NOT NULL,
    run_id BIGINT NOT NULL,
    aspect VARCHAR NOT NULL,
    lang VARCHAR NOT NULL,
    tweets BIGINT NOT NULL,
    share DOUBLE NOT NULL,
    previous_period VARCHAR NOT NULL,
    previous_tweets BIGINT NOT NULL,
    previous_share DOUBLE,
    trend VARCHAR NOT NULL
);
COMMENT ON TABLE aspect_trends IS 'An aspect''s change since the period before, counted from that period''s tweets.';
COMMENT ON COLUMN aspect_trends.entity IS 'The entity, in lower case.';
COMMENT ON COLUMN aspect_trends.period IS 'The period; with a grain, the sub-period.';
COMMENT ON COLUMN aspect_trends.grain IS 'day, week, month, quarter, year or range.';
COMMENT ON COLUMN aspect_trends.period_start IS 'The period''s first day.';
COMMENT ON COLUMN aspect_trends.period_end IS 'The period''s last day.';
COMMENT ON COLUMN aspect_trends.run_id IS 'The run in hubbub_runs.';
COMMENT ON COLUMN aspect_trends.aspect IS 'The phrase, in its commonest spelling.';
COMMENT ON COLUMN aspect_trends.lang IS 'en or zh.';
COMMENT ON COLUMN aspect_trends.tweets IS 'Tweets that hold it in any inflection, retweets included.';
COMMENT ON COLUMN aspect_trends.share IS 'Those as a share of the entity''s analysed tweets in the period and language.';
COMMENT ON COLUMN aspect_trends.previous_period IS 'The period before; for a range, one of the same length.';
COMMENT ON COLUMN aspect_trends.previous_tweets IS 'Tweets that held it then.';
COMMENT ON COLUMN aspect_trends.previous_share IS 'Its share then; NULL if the entity had no tweets in the language.';
COMMENT ON COLUMN aspect_trends.trend IS 'new (in no tweet then), rising, steady or falling. A change must also show when the period''s near-copies count once in its total.';

CREATE TABLE aspect_models (
    entity VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    grain VARCHAR NOT NULL,
    period_start DATE NOT NULL,
    period_end DATE NOT NULL,
    run_id BIGINT NOT NULL,
    method VARCHAR NOT NULL,
    is_trained BOOLEAN NOT NULL,
    trained_on VARCHAR NOT NULL,
    component INTEGER NOT NULL,
    weight DOUBLE NOT NULL,
    mean_diversity DOUBLE NOT NULL,
    mean_uniqueness DOUBLE NOT NULL,
    mean_burstiness DOUBLE NOT NULL,
    coefficient_diversity DOUBLE NOT NULL,
    coefficient_uniqueness DOUBLE NOT NULL,
    coefficient_burstiness DOUBLE NOT NULL,
    intercept DOUBLE NOT NULL,
    covariance_dd DOUBLE NOT NULL,
    covariance_du DOUBLE NOT NULL,
    covariance_db DOUBLE NOT NULL,
    covariance_uu DOUBLE NOT NULL,
    covariance_ub DOUBLE NOT NULL,
    covariance_bb DOUBLE NOT NULL,
    centre_diversity DOUBLE NOT NULL,
    centre_uniqueness DOUBLE NOT NULL,
    centre_burstiness DOUBLE NOT NULL,
    spread_diversity DOUBLE NOT NULL,
    spread_uniqueness DOUBLE NOT NULL,
    spread_burstiness DOUBLE NOT NULL
);
COMMENT ON TABLE aspect_models IS 'A component of a mixture of logistic experts, over the standardised indicators (ln D, U, ln B).';
COMMENT ON COLUMN aspect_models.entity IS 'The entity, in lower case.';
COMMENT ON COLUMN aspect_models.period IS 'The period; with a grain, the sub-period.';
COMMENT ON COLUMN aspect_models.grain IS 'day, week, month, quarter, year or range.';
COMMENT ON COLUMN aspect_models.period_start IS 'The period''s first day.';
COMMENT ON COLUMN aspect_models.period_end IS 'The period''s last day.';
COMMENT ON COLUMN aspect_models.run_id IS 'The run in hubbub_runs.';
COMMENT ON COLUMN aspect_models.method IS 'The preset.';
COMMENT ON COLUMN aspect_models.is_trained IS 'True from train_aspect_model, for later runs to use. False for the record of what ranked this period.';
COMMENT ON COLUMN aspect_models.trained_on IS 'The period that the mixture was fitted to.';
COMMENT ON COLUMN aspect_models.component IS 'From 1, the heaviest first.';
COMMENT ON COLUMN aspect_models.weight IS 'The component''s share of the phrases.';
COMMENT ON COLUMN aspect_models.mean_diversity IS 'Its mean of standardised ln D.';
COMMENT ON COLUMN aspect_models.mean_uniqueness IS 'Its mean of standardised U.';
COMMENT ON COLUMN aspect_models.mean_burstiness IS 'Its mean of standardised ln B.';
COMMENT ON COLUMN aspect_models.coefficient_diversity IS 'Its expert''s coefficient of standardised ln D.';
COMMENT ON COLUMN aspect_models.coefficient_uniqueness IS 'Its expert''s coefficient of standardised U.';
COMMENT ON COLUMN aspect_models.coefficient_burstiness IS 'Its expert''s coefficient of standardised ln B.';
COMMENT ON COLUMN aspect_models.intercept IS 'Its expert''s intercept.';
COMMENT ON COLUMN aspect_models.covariance_dd IS 'Its variance of standardised ln D.';
COMMENT ON COLUMN aspect_models.covariance_du IS 'Its covariance of standardised ln D and U.';
COMMENT ON COLUMN aspect_models.covariance_db IS 'Its covariance of standardised ln D and ln B.';
COMMENT ON COLUMN aspect_models.covariance_uu IS 'Its variance of standardised U.';
COMMENT ON COLUMN aspect_models.covariance_ub IS 'Its covariance of standardised U and ln B.';
COMMENT ON COLUMN aspect_models.covariance_bb IS 'Its variance of standardised ln B.';
COMMENT ON COLUMN aspect_models.centre_diversity IS 'The mean of ln D over the period''s candidates.';
COMMENT ON COLUMN aspect_models.centre_uniqueness IS 'The mean of U over the period''s candidates.';
COMMENT ON COLUMN aspect_models.centre_burstiness IS 'The mean of ln B over the period''s candidates.';
COMMENT ON COLUMN aspect_models.spread_diversity IS 'The standard deviation of ln D over them.';
COMMENT ON COLUMN aspect_models.spread_uniqueness IS 'The standard deviation of U over them.';
COMMENT ON COLUMN aspect_models.spread_burstiness IS 'The standard deviation of ln B over them.';
