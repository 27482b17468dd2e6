CREATE TABLE aspect_model_labels (
    entity VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    grain VARCHAR NOT NULL,
    period_start DATE NOT NULL,
    period_end DATE NOT NULL,
    run_id BIGINT NOT NULL,
    method VARCHAR NOT NULL,
    phrase VARCHAR NOT NULL,
    lang VARCHAR NOT NULL,
    is_aspect BOOLEAN,
    source VARCHAR NOT NULL,
    weight DOUBLE NOT NULL
);
COMMENT ON TABLE aspect_model_labels IS 'A candidate phrase, with the label that train_aspect_model learnt from.';
COMMENT ON COLUMN aspect_model_labels.entity IS 'The entity, in lower case.';
COMMENT ON COLUMN aspect_model_labels.period IS 'The period that the model was trained on.';
COMMENT ON COLUMN aspect_model_labels.grain IS 'day, week, month, quarter, year or range.';
COMMENT ON COLUMN aspect_model_labels.period_start IS 'The period''s first day.';
COMMENT ON COLUMN aspect_model_labels.period_end IS 'The period''s last day.';
COMMENT ON COLUMN aspect_model_labels.run_id IS 'The run in hubbub_runs.';
COMMENT ON COLUMN aspect_model_labels.method IS 'The preset.';
COMMENT ON COLUMN aspect_model_labels.phrase IS 'The phrase, in its commonest spelling.';
COMMENT ON COLUMN aspect_model_labels.lang IS 'en or zh.';
COMMENT ON COLUMN aspect_model_labels.is_aspect IS 'The label; NULL if its search failed or its labels were tied.';
COMMENT ON COLUMN aspect_model_labels.source IS 'correction, labels, titles, search or vote.';
COMMENT ON COLUMN aspect_model_labels.weight IS 'How many phrases it counted as in the fit.';

CREATE TABLE aspect_model_searches (
    search_url VARCHAR NOT NULL,
    query VARCHAR NOT NULL,
    lang VARCHAR NOT NULL,
    searched_at TIMESTAMP NOT NULL,
    position INTEGER NOT NULL,
    title VARCHAR,
    failure VARCHAR
);
COMMENT ON TABLE aspect_model_searches IS 'A result of a web search by train_aspect_model. Delete a search''s rows to have it made again.';
COMMENT ON COLUMN aspect_model_searches.search_url IS 'The server, without any password.';
COMMENT ON COLUMN aspect_model_searches.query IS 'The words that were sent to it.';
COMMENT ON COLUMN aspect_model_searches.lang IS 'en or zh.';
COMMENT ON COLUMN aspect_model_searches.searched_at IS 'When, in UTC.';
COMMENT ON COLUMN aspect_model_searches.position IS 'From 1 to 50.';
COMMENT ON COLUMN aspect_model_searches.title IS 'The result''s title; NULL in the one row of a search that found nothing.';
COMMENT ON COLUMN aspect_model_searches.failure IS 'Why the search is incomplete, and will be made again; otherwise NULL.';
