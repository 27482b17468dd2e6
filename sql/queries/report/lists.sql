-- The posts behind every figure. A list is named kind/side/name, and side 0 is the report's own
-- entity and dates. Viewpoints of a whole week or month are cut to those dates here.
CREATE OR REPLACE TEMP TABLE report_posts AS
SELECT post, source_side AS side, wording, id, created_at, text, author, language AS lang, mood, bar, period FROM posts;

CREATE OR REPLACE TEMP TABLE report_own AS
SELECT post, id AS tweet_id, created_at, hubbub_internal.digest(text) AS digest, mood, period AS place
FROM report_posts
WHERE side = 0;

CREATE OR REPLACE TEMP TABLE report_viewpoints AS
FROM viewpoints
WHERE entity = $entity AND grain = $grain AND ends_at > $start AND starts_at < $end;

CREATE OR REPLACE TEMP TABLE report_assigned AS
SELECT DISTINCT ON (post) post, mood, place, viewpoint_id, v.period, v.tweet_id, digest
FROM tweet_viewpoints AS v
JOIN report_own AS p ON v.created_at = p.created_at AND v.tweet_id IS NOT DISTINCT FROM p.tweet_id
    AND coalesce(v.text_digest = digest, true) -- Rows from format 1 have no digest.
WHERE entity = $entity AND grain = $grain;

CREATE OR REPLACE TEMP TABLE report_members AS
SELECT list, post, mood FROM members
UNION ALL
SELECT 'all/' || side || '/', post, mood FROM report_posts
UNION ALL
SELECT 'language/0/' || coalesce(lang, ''), post, mood FROM report_posts WHERE side = 0
UNION ALL
SELECT 'bar/0/' || bar, post, mood FROM report_posts WHERE side = 0
UNION ALL
SELECT 'period/0/' || period, post, mood FROM report_posts WHERE side = 0 AND $grain <> $unit
UNION ALL
SELECT 'viewpoint/0/' || viewpoint_id, post, mood FROM report_assigned
UNION ALL
SELECT 'viewpoint/0/' || viewpoint_id || '/' || place, post, mood FROM report_assigned
UNION ALL
SELECT DISTINCT 'aspect/0/' || aspect, post, list_position($moods, sentiment) - 1
FROM aspect_tweets AS a
JOIN report_own AS p ON a.created_at = p.created_at AND a.tweet_id IS NOT DISTINCT FROM p.tweet_id
    AND coalesce(a.text_digest = digest, true)
WHERE entity = $entity AND period = $aspect_period AND list_contains($aspects, aspect)
UNION ALL
SELECT 'author/0/' || name, post, mood
FROM report_posts
JOIN unnest(CAST($authors AS VARCHAR[])) AS t (name) ON lower(name) = lower(ltrim(author, '@'))
WHERE side = 0
UNION ALL
SELECT DISTINCT 'retweeted/0/' || name, post, mood
FROM hubbub_internal.credits($entity, $period, $timezone) AS c
JOIN unnest(CAST($authors AS VARCHAR[])) AS t (name) ON lower(name) = lower(c.whose)
JOIN report_own ON tweet_id = CAST(c.id AS VARCHAR)
WHERE c.repeated = 1;

-- Copies fold into the first of them in the list. `draw` is the same in every list, so that
-- samples overlap and the file holds fewer posts.
CREATE OR REPLACE TEMP TABLE report_wordings AS
SELECT
    list, min(post) AS post, count(*) AS copies, arg_min_null(m.mood, post) AS mood,
    wording * 2654435761 % 4294967296 AS draw
FROM report_members AS m
JOIN report_posts USING (post)
GROUP BY list, wording;

SELECT
    list, CAST(sum(copies) AS BIGINT) AS posts, count(*) AS wordings, count(mood) AS judged,
    coalesce(avg(CAST(mood = 0 AS INTEGER)), 0) AS negative,
    coalesce(avg(CAST(mood = 1 AS INTEGER)), 0) AS neutral,
    coalesce(avg(CAST(mood = 2 AS INTEGER)), 0) AS positive
FROM report_wordings
GROUP BY list
