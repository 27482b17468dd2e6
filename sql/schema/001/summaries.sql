CREATE TABLE summaries (
    entity VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    grain VARCHAR NOT NULL,
    period_start DATE NOT NULL,
    period_end DATE NOT NULL,
    run_id BIGINT NOT NULL,
    position INTEGER NOT NULL,
    tweet_id VARCHAR,
    text VARCHAR NOT NULL,
    lang VARCHAR NOT NULL,
    viewpoint_id BIGINT NOT NULL,
    novelty DOUBLE NOT NULL,
    coverage DOUBLE NOT NULL,
    score DOUBLE NOT NULL,
    words INTEGER NOT NULL
);
COMMENT ON TABLE summaries IS 'One row for each tweet chosen to stand for a viewpoint in a period''s summary.';
COMMENT ON COLUMN summaries.entity IS 'The entity, in lower case.';
COMMENT ON COLUMN summaries.period IS 'The day, week or other period that is summarised.';
COMMENT ON COLUMN summaries.grain IS 'day, week, month, quarter, year or range.';
COMMENT ON COLUMN summaries.period_start IS 'The period''s first day.';
COMMENT ON COLUMN summaries.period_end IS 'The period''s last day.';
COMMENT ON COLUMN summaries.run_id IS 'The run that chose the tweet; see hubbub_runs.';
COMMENT ON COLUMN summaries.position IS 'The reading order within the period, from 1. Larger viewpoints come first.';
COMMENT ON COLUMN summaries.tweet_id IS 'The tweet''s id, as text.';
COMMENT ON COLUMN summaries.text IS 'The tweet, unchanged.';
COMMENT ON COLUMN summaries.lang IS 'en or zh.';
COMMENT ON COLUMN summaries.viewpoint_id IS 'The tweet''s viewpoint; see viewpoints.';
COMMENT ON COLUMN summaries.novelty IS 'How much the tweet adds to what was shown before. Its viewpoint''s mean tweet has about 1.';
COMMENT ON COLUMN summaries.coverage IS 'How well the tweet stands for its viewpoint. The viewpoint''s mean tweet has about 1.';
COMMENT ON COLUMN summaries.score IS 'novelty + coverage. It compares tweets of one viewpoint only.';
COMMENT ON COLUMN summaries.words IS 'What the tweet takes of the word budget. Chinese is counted in segmented words.';

-- One row for each summarised period, even if no tweet was chosen.
CREATE TABLE hubbub_internal.summary_links (
    entity VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    grain VARCHAR NOT NULL,
    period_start DATE NOT NULL,
    period_end DATE NOT NULL,
    run_id BIGINT NOT NULL,
    -- The hash of each chosen tweet's own entity, which later periods compare theirs with.
    entities UBIGINT[] NOT NULL,
    -- Why a language has no proper place in the summary.
    shortfalls STRUCT(lang INTEGER, reason VARCHAR)[] NOT NULL
);
