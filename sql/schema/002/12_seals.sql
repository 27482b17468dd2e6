-- Last of all, since new columns change the rows' hashes.
UPDATE hubbub_internal.seals AS seal
SET contents = now.contents
FROM (
    SELECT kind, entity, period, sum(row_hash) AS contents
    FROM (
        SELECT 'viewpoints' AS kind, entity, period, hash(t) AS row_hash FROM main.viewpoints AS t
        UNION ALL SELECT 'viewpoints', entity, period, hash(t) FROM main.viewpoint_topics AS t
        UNION ALL SELECT 'viewpoints', entity, period, hash(t) FROM main.tweet_viewpoints AS t
        UNION ALL SELECT 'viewpoints', entity, period, hash(t) FROM main.viewpoint_alignments AS t
        UNION ALL SELECT 'summaries', entity, period, hash(t) FROM main.summaries AS t
        UNION ALL SELECT 'summaries', entity, period, hash(t) FROM hubbub_internal.summary_links AS t
    )
    GROUP BY ALL
) AS now
WHERE (seal.kind, seal.entity, seal.period) = (now.kind, now.entity, now.period);
