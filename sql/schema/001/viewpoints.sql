CREATE TABLE viewpoints (
    entity VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    grain VARCHAR NOT NULL,
    period_start DATE NOT NULL,
    period_end DATE NOT NULL,
    run_id BIGINT NOT NULL,
    viewpoint_id BIGINT NOT NULL,
    lang VARCHAR NOT NULL,
    label VARCHAR NOT NULL,
    keywords VARCHAR NOT NULL,
    focus VARCHAR,
    tweets BIGINT NOT NULL,
    share DOUBLE NOT NULL,
    positive DOUBLE NOT NULL,
    neutral DOUBLE NOT NULL,
    negative DOUBLE NOT NULL,
    is_new BOOLEAN NOT NULL,
    label_en VARCHAR NOT NULL,
    keywords_en VARCHAR NOT NULL
);
COMMENT ON TABLE viewpoints IS 'One row for each viewpoint in each period in which it has tweets.';
COMMENT ON COLUMN viewpoints.entity IS 'The entity, in lower case.';
COMMENT ON COLUMN viewpoints.period IS 'The day, week or other period.';
COMMENT ON COLUMN viewpoints.grain IS 'day, week, month, quarter, year or range.';
COMMENT ON COLUMN viewpoints.period_start IS 'The period''s first day.';
COMMENT ON COLUMN viewpoints.period_end IS 'The period''s last day.';
COMMENT ON COLUMN viewpoints.run_id IS 'The run that sampled the period; see hubbub_runs.';
COMMENT ON COLUMN viewpoints.viewpoint_id IS 'The same from period to period, and unique across languages, within one entity and grain.';
COMMENT ON COLUMN viewpoints.lang IS 'en or zh.';
COMMENT ON COLUMN viewpoints.label IS 'Up to three phrases that tell this period''s tweets from the other viewpoints''.';
COMMENT ON COLUMN viewpoints.keywords IS 'Its most telling words in this period, best first.';
COMMENT ON COLUMN viewpoints.focus IS 'The name or hashtag most particular to it; NULL if none is common in it.';
COMMENT ON COLUMN viewpoints.tweets IS 'Its tweets, retweets included.';
COMMENT ON COLUMN viewpoints.share IS 'Of the entity''s analysed tweets in this period and language.';
COMMENT ON COLUMN viewpoints.positive IS 'The share of its tweets that are positive.';
COMMENT ON COLUMN viewpoints.neutral IS 'The share that are neutral.';
COMMENT ON COLUMN viewpoints.negative IS 'The share that are negative.';
COMMENT ON COLUMN viewpoints.is_new IS 'Whether this is the viewpoint''s first period.';
COMMENT ON COLUMN viewpoints.label_en IS 'The label in English: a Chinese one word for word, by dictionary.';
COMMENT ON COLUMN viewpoints.keywords_en IS 'The keywords in English.';

CREATE TABLE viewpoint_topics (
    entity VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    grain VARCHAR NOT NULL,
    period_start DATE NOT NULL,
    period_end DATE NOT NULL,
    run_id BIGINT NOT NULL,
    viewpoint_id BIGINT NOT NULL,
    topic INTEGER NOT NULL,
    keywords VARCHAR NOT NULL,
    weight DOUBLE NOT NULL,
    positive DOUBLE NOT NULL,
    neutral DOUBLE NOT NULL,
    negative DOUBLE NOT NULL,
    keywords_en VARCHAR NOT NULL
);
COMMENT ON TABLE viewpoint_topics IS 'One row for each topic within a viewpoint in one period.';
COMMENT ON COLUMN viewpoint_topics.entity IS 'The entity, in lower case.';
COMMENT ON COLUMN viewpoint_topics.period IS 'The day, week or other period.';
COMMENT ON COLUMN viewpoint_topics.grain IS 'day, week, month, quarter, year or range.';
COMMENT ON COLUMN viewpoint_topics.period_start IS 'The period''s first day.';
COMMENT ON COLUMN viewpoint_topics.period_end IS 'The period''s last day.';
COMMENT ON COLUMN viewpoint_topics.run_id IS 'The run that sampled the period; see hubbub_runs.';
COMMENT ON COLUMN viewpoint_topics.viewpoint_id IS 'The viewpoint; see viewpoints.';
COMMENT ON COLUMN viewpoint_topics.topic IS 'From 1, the largest first. Numbers do not carry over between periods.';
COMMENT ON COLUMN viewpoint_topics.keywords IS 'The topic''s most telling words, best first.';
COMMENT ON COLUMN viewpoint_topics.weight IS 'The topic''s share of the viewpoint''s words.';
COMMENT ON COLUMN viewpoint_topics.positive IS 'The share of the topic''s words that are used positively.';
COMMENT ON COLUMN viewpoint_topics.neutral IS 'The share used neutrally.';
COMMENT ON COLUMN viewpoint_topics.negative IS 'The share used negatively.';
COMMENT ON COLUMN viewpoint_topics.keywords_en IS 'The keywords in English.';

CREATE TABLE tweet_viewpoints (
    entity VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    grain VARCHAR NOT NULL,
    period_start DATE NOT NULL,
    period_end DATE NOT NULL,
    run_id BIGINT NOT NULL,
    tweet_id VARCHAR,
    viewpoint_id BIGINT NOT NULL,
    created_at TIMESTAMP NOT NULL,
    sentiment VARCHAR NOT NULL
);
COMMENT ON TABLE tweet_viewpoints IS 'One row for each analysed tweet, with its viewpoint.';
COMMENT ON COLUMN tweet_viewpoints.entity IS 'The entity, in lower case.';
COMMENT ON COLUMN tweet_viewpoints.period IS 'The day, week or other period.';
COMMENT ON COLUMN tweet_viewpoints.grain IS 'day, week, month, quarter, year or range.';
COMMENT ON COLUMN tweet_viewpoints.period_start IS 'The period''s first day.';
COMMENT ON COLUMN tweet_viewpoints.period_end IS 'The period''s last day.';
COMMENT ON COLUMN tweet_viewpoints.run_id IS 'The run that sampled the period; see hubbub_runs.';
COMMENT ON COLUMN tweet_viewpoints.tweet_id IS 'The tweet''s id, as text.';
COMMENT ON COLUMN tweet_viewpoints.viewpoint_id IS 'Its viewpoint; see viewpoints.';
COMMENT ON COLUMN tweet_viewpoints.created_at IS 'When it was posted, in UTC.';
COMMENT ON COLUMN tweet_viewpoints.sentiment IS 'positive, neutral or negative, allowing for the period''s own mix of the three.';

CREATE TABLE viewpoint_alignments (
    entity VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    grain VARCHAR NOT NULL,
    period_start DATE NOT NULL,
    period_end DATE NOT NULL,
    run_id BIGINT NOT NULL,
    viewpoint_en BIGINT NOT NULL,
    viewpoint_zh BIGINT NOT NULL,
    similarity DOUBLE NOT NULL
);
COMMENT ON TABLE viewpoint_alignments IS 'One row for each viewpoint that is held in both languages in one period.';
COMMENT ON COLUMN viewpoint_alignments.entity IS 'The entity, in lower case.';
COMMENT ON COLUMN viewpoint_alignments.period IS 'The day, week or other period.';
COMMENT ON COLUMN viewpoint_alignments.grain IS 'day, week, month, quarter, year or range.';
COMMENT ON COLUMN viewpoint_alignments.period_start IS 'The period''s first day.';
COMMENT ON COLUMN viewpoint_alignments.period_end IS 'The period''s last day.';
COMMENT ON COLUMN viewpoint_alignments.run_id IS 'The run that sampled the period; see hubbub_runs.';
COMMENT ON COLUMN viewpoint_alignments.viewpoint_en IS 'The English viewpoint''s id.';
COMMENT ON COLUMN viewpoint_alignments.viewpoint_zh IS 'The Chinese viewpoint''s id.';
COMMENT ON COLUMN viewpoint_alignments.similarity IS 'How alike they are; higher is closer.';

-- One row for each period of a chain in which the source has tweets, about the entity or not.
CREATE TABLE hubbub_internal.viewpoint_links (
    entity VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    grain VARCHAR NOT NULL,
    period_start DATE NOT NULL,
    period_end DATE NOT NULL,
    run_id BIGINT NOT NULL,
    viewpoints INTEGER NOT NULL, -- the most that the call allowed
    tweets_en BIGINT NOT NULL,
    tweets_zh BIGINT NOT NULL,
    tweets_left_out BIGINT NOT NULL,
    state BLOB -- what the next period starts from, as an Arrow stream; NULL without tweets
);
