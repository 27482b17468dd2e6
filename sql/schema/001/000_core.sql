CREATE SCHEMA hubbub_internal;

CREATE TABLE hubbub_internal.format (version INTEGER NOT NULL, code_digest VARCHAR NOT NULL);

-- What Hubbub created in schema main. An object is still Hubbub's while it has this comment.
CREATE TABLE hubbub_internal.objects (is_macro BOOLEAN NOT NULL, name VARCHAR NOT NULL, comment VARCHAR);

CREATE TABLE hubbub_internal.entities (
    entity VARCHAR NOT NULL,
    keywords VARCHAR[] NOT NULL,
    exclude VARCHAR[] NOT NULL
);

-- A seal on each stored result: digests of its inputs and of its rows.
CREATE TABLE hubbub_internal.results (
    kind VARCHAR NOT NULL,
    entity VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    grain VARCHAR NOT NULL,
    period_start DATE NOT NULL,
    period_end DATE NOT NULL,
    run_id BIGINT NOT NULL,
    signature VARCHAR NOT NULL,
    contents HUGEINT NOT NULL
);

-- The drill-down views' way to the tweets. Each run points it at the source that it read.
CREATE VIEW hubbub_internal.tweet_texts AS
SELECT NULL::VARCHAR AS tweet_id, NULL::TIMESTAMP AS created_at, NULL::VARCHAR AS text WHERE false;

CREATE TABLE hubbub_runs (
    run_id BIGINT NOT NULL,
    "procedure" VARCHAR NOT NULL,
    entity VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    grain VARCHAR,
    method VARCHAR,
    seed BIGINT,
    timezone VARCHAR NOT NULL,
    arguments VARCHAR NOT NULL,
    tweets_used BIGINT NOT NULL,
    tweets_en BIGINT NOT NULL,
    tweets_zh BIGINT NOT NULL,
    tweets_left_out BIGINT NOT NULL,
    converged BOOLEAN,
    iterations BIGINT,
    notes VARCHAR,
    started_at TIMESTAMP NOT NULL,
    seconds DOUBLE NOT NULL,
    timings VARCHAR NOT NULL,
    version VARCHAR NOT NULL
);
COMMENT ON TABLE hubbub_runs IS 'One row for each call that computed something. A call answered from stored results adds none.';
COMMENT ON COLUMN hubbub_runs.run_id IS 'The number that the run''s results carry.';
COMMENT ON COLUMN hubbub_runs."procedure" IS 'The procedure that was called.';
COMMENT ON COLUMN hubbub_runs.entity IS 'The entity, in lower case.';
COMMENT ON COLUMN hubbub_runs.period IS 'The whole period that was asked for.';
COMMENT ON COLUMN hubbub_runs.grain IS 'The grain argument.';
COMMENT ON COLUMN hubbub_runs.method IS 'The preset: default or paper.';
COMMENT ON COLUMN hubbub_runs.seed IS 'The random seed.';
COMMENT ON COLUMN hubbub_runs.timezone IS 'The time zone of the period''s days.';
COMMENT ON COLUMN hubbub_runs.arguments IS 'The other arguments, as JSON.';
COMMENT ON COLUMN hubbub_runs.tweets_used IS 'The entity''s tweets that this run analysed.';
COMMENT ON COLUMN hubbub_runs.tweets_en IS 'Those in English.';
COMMENT ON COLUMN hubbub_runs.tweets_zh IS 'Those in Chinese.';
COMMENT ON COLUMN hubbub_runs.tweets_left_out IS 'The entity''s tweets that were not analysed; the notes say why.';
COMMENT ON COLUMN hubbub_runs.converged IS 'Whether every iterative fit met its tolerance; NULL if the run made none.';
COMMENT ON COLUMN hubbub_runs.iterations IS 'The iterations of the longest fit.';
COMMENT ON COLUMN hubbub_runs.notes IS 'Why the answer is partial, if it is; one note a line.';
COMMENT ON COLUMN hubbub_runs.started_at IS 'When the call began, in UTC.';
COMMENT ON COLUMN hubbub_runs.seconds IS 'How long it took, up to its commit.';
COMMENT ON COLUMN hubbub_runs.timings IS 'Seconds in each stage, as JSON.';
COMMENT ON COLUMN hubbub_runs.version IS 'The version of Hubbub.';
