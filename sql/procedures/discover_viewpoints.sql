CREATE OR REPLACE MACRO discover_viewpoints(
    entity, period, grain := 'day', viewpoints := NULL, method := NULL, seed := NULL, timezone := NULL
) AS TABLE
FROM hubbub_internal.call(
    'discover_viewpoints',
    {
        'entity': entity, 'period': period, 'grain': grain, 'viewpoints': viewpoints,
        'method': method, 'seed': seed, 'timezone': timezone
    },
    (SELECT t FROM main.viewpoints AS t LIMIT 0),
    seen := hubbub_internal.seen(period, grain, timezone)
);
COMMENT ON MACRO TABLE discover_viewpoints IS 'Sorts the tweets of an entity, or of each of a list, into viewpoints, period by period and in each language, and aligns the English ones with the Chinese. Fills viewpoints, viewpoint_topics, tweet_viewpoints and viewpoint_alignments, and returns the rows of viewpoints. A setting that is left out is as stored.';
