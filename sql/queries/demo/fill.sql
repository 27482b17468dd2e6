BEGIN;
CREATE TABLE tweets AS FROM generated_posts;
COMMENT ON TABLE tweets IS {label};
COMMIT;
