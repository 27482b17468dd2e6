-- Kleinberg's bursts over each tweet's position in the stream, not its time: an aspect bursts when
-- it takes over the conversation, not merely when everyone is awake.
WITH streams AS (
    SELECT lang, sum(tweets) AS tweets, count(DISTINCT bin) AS bins FROM report_moments GROUP BY lang
),

-- Positions count the other tweets only. Among all, a large aspect could never double its rate.
evidence AS (
    SELECT aspect, lang, bin, position - row_number() OVER in_order + 0.5 AS position
    FROM report_evidence
    WINDOW in_order AS (PARTITION BY aspect, lang ORDER BY position)
),

-- The stream's two ends join the positions, or a story that is all spike would seem steady.
spans AS (
    SELECT
        aspect,
        lang,
        count(*) AS all_tweets,
        unnest(burst_levels(list(position) || [0, streams.tweets - count(*)]), recursive := true)
    FROM evidence
    JOIN streams USING (lang)
    GROUP BY aspect, lang, streams.tweets
),

bursts AS (
    SELECT
        aspect,
        lang,
        all_tweets,
        min(bin) AS first_bin,
        max(bin) AS last_bin,
        mode(bin ORDER BY bin) AS peak_bin,
        count(*) AS tweets,
        count(DISTINCT bin) AS bins
    FROM spans
    JOIN evidence AS e USING (aspect, lang)
    WHERE spans.level = 2 AND e.position BETWEEN spans.start AND spans."end"
    GROUP BY aspect, lang, all_tweets, spans.start
)

-- Its count must rise too: a steady aspect's share also jumps whenever a louder story ends.
SELECT aspect, first_bin, last_bin, peak_bin, b.tweets
FROM bursts AS b
JOIN streams USING (lang)
WHERE b.tweets >= $least_burst
    AND b.tweets / b.bins >= 2 * (b.all_tweets - b.tweets) / nullif(streams.bins - b.bins, 0)
ORDER BY b.tweets DESC, aspect, first_bin
