-- Results gain their bounds in UTC. Those of format 1 are whole days, in their run's time zone.
CREATE TEMP TABLE hubbub_zones AS
SELECT run_id, min(if(upper(timezone) = 'UTC', 'UTC', timezone)) AS zone FROM main.hubbub_runs GROUP BY run_id;

CREATE TEMP MACRO hubbub_midnight(day, run) AS
make_timestamp(epoch_us(timezone(
    coalesce((SELECT zone FROM hubbub_zones WHERE hubbub_zones.run_id = run), 'UTC'), CAST(day AS TIMESTAMP)
)));

ALTER TABLE aspects ADD COLUMN starts_at TIMESTAMP;
ALTER TABLE aspects ADD COLUMN ends_at TIMESTAMP;
UPDATE aspects AS t SET starts_at = hubbub_midnight(period_start, t.run_id), ends_at = hubbub_midnight(period_end + 1, t.run_id);
COMMENT ON COLUMN aspects.starts_at IS 'When the period starts, in UTC.';
COMMENT ON COLUMN aspects.ends_at IS 'The first moment after it, in UTC.';
COMMENT ON COLUMN aspects.grain IS 'hour, day, week, month, quarter, year or range.';

ALTER TABLE aspect_tweets ADD COLUMN starts_at TIMESTAMP;
ALTER TABLE aspect_tweets ADD COLUMN ends_at TIMESTAMP;
UPDATE aspect_tweets AS t SET starts_at = hubbub_midnight(period_start, t.run_id), ends_at = hubbub_midnight(period_end + 1, t.run_id);
COMMENT ON COLUMN aspect_tweets.grain IS 'hour, day, week, month, quarter, year or range.';

ALTER TABLE aspect_trends ADD COLUMN starts_at TIMESTAMP;
ALTER TABLE aspect_trends ADD COLUMN ends_at TIMESTAMP;
UPDATE aspect_trends AS t SET starts_at = hubbub_midnight(period_start, t.run_id), ends_at = hubbub_midnight(period_end + 1, t.run_id);
COMMENT ON COLUMN aspect_trends.grain IS 'hour, day, week, month, quarter, year or range.';

ALTER TABLE aspect_models ADD COLUMN starts_at TIMESTAMP;
ALTER TABLE aspect_models ADD COLUMN ends_at TIMESTAMP;
UPDATE aspect_models AS t SET starts_at = hubbub_midnight(period_start, t.run_id), ends_at = hubbub_midnight(period_end + 1, t.run_id);
COMMENT ON COLUMN aspect_models.grain IS 'hour, day, week, month, quarter, year or range.';

ALTER TABLE aspect_model_labels ADD COLUMN starts_at TIMESTAMP;
ALTER TABLE aspect_model_labels ADD COLUMN ends_at TIMESTAMP;
UPDATE aspect_model_labels AS t SET starts_at = hubbub_midnight(period_start, t.run_id), ends_at = hubbub_midnight(period_end + 1, t.run_id);
COMMENT ON COLUMN aspect_model_labels.grain IS 'hour, day, week, month, quarter, year or range.';

ALTER TABLE viewpoints ADD COLUMN starts_at TIMESTAMP;
ALTER TABLE viewpoints ADD COLUMN ends_at TIMESTAMP;
UPDATE viewpoints AS t SET starts_at = hubbub_midnight(period_start, t.run_id), ends_at = hubbub_midnight(period_end + 1, t.run_id);
COMMENT ON COLUMN viewpoints.grain IS 'hour, day, week, month, quarter, year or range.';

ALTER TABLE viewpoint_topics ADD COLUMN starts_at TIMESTAMP;
ALTER TABLE viewpoint_topics ADD COLUMN ends_at TIMESTAMP;
UPDATE viewpoint_topics AS t SET starts_at = hubbub_midnight(period_start, t.run_id), ends_at = hubbub_midnight(period_end + 1, t.run_id);
COMMENT ON COLUMN viewpoint_topics.grain IS 'hour, day, week, month, quarter, year or range.';

ALTER TABLE tweet_viewpoints ADD COLUMN starts_at TIMESTAMP;
ALTER TABLE tweet_viewpoints ADD COLUMN ends_at TIMESTAMP;
UPDATE tweet_viewpoints AS t SET starts_at = hubbub_midnight(period_start, t.run_id), ends_at = hubbub_midnight(period_end + 1, t.run_id);
COMMENT ON COLUMN tweet_viewpoints.grain IS 'hour, day, week, month, quarter, year or range.';

ALTER TABLE viewpoint_alignments ADD COLUMN starts_at TIMESTAMP;
ALTER TABLE viewpoint_alignments ADD COLUMN ends_at TIMESTAMP;
UPDATE viewpoint_alignments AS t SET starts_at = hubbub_midnight(period_start, t.run_id), ends_at = hubbub_midnight(period_end + 1, t.run_id);
COMMENT ON COLUMN viewpoint_alignments.grain IS 'hour, day, week, month, quarter, year or range.';

ALTER TABLE summaries ADD COLUMN starts_at TIMESTAMP;
ALTER TABLE summaries ADD COLUMN ends_at TIMESTAMP;
UPDATE summaries AS t SET starts_at = hubbub_midnight(period_start, t.run_id), ends_at = hubbub_midnight(period_end + 1, t.run_id);
COMMENT ON COLUMN summaries.grain IS 'hour, day, week, month, quarter, year or range.';

ALTER TABLE hubbub_internal.seals ADD COLUMN starts_at TIMESTAMP;
ALTER TABLE hubbub_internal.seals ADD COLUMN ends_at TIMESTAMP;
UPDATE hubbub_internal.seals AS t SET starts_at = hubbub_midnight(period_start, t.run_id), ends_at = hubbub_midnight(period_end + 1, t.run_id);

ALTER TABLE hubbub_internal.viewpoint_states ADD COLUMN starts_at TIMESTAMP;
ALTER TABLE hubbub_internal.viewpoint_states ADD COLUMN ends_at TIMESTAMP;
UPDATE hubbub_internal.viewpoint_states AS t SET starts_at = hubbub_midnight(period_start, t.run_id), ends_at = hubbub_midnight(period_end + 1, t.run_id);

ALTER TABLE hubbub_internal.summary_links ADD COLUMN starts_at TIMESTAMP;
ALTER TABLE hubbub_internal.summary_links ADD COLUMN ends_at TIMESTAMP;
UPDATE hubbub_internal.summary_links AS t SET starts_at = hubbub_midnight(period_start, t.run_id), ends_at = hubbub_midnight(period_end + 1, t.run_id);

DROP MACRO temp.hubbub_midnight;
DROP TABLE temp.hubbub_zones;
