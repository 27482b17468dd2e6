CREATE OR REPLACE MACRO summarize_viewpoints(
    entity, period, grain := 'day', words := NULL, method := NULL, seed := NULL, timezone := NULL
) AS TABLE
FROM hubbub_internal.call(
    'summarize_viewpoints',
    {
        'entity': entity, 'period': period, 'grain': grain, 'words': words,
        'method': method, 'seed': seed, 'timezone': timezone
    },
    (SELECT t FROM main.summaries AS t LIMIT 0),
    seen := hubbub_internal.seen(period, grain, timezone)
);
COMMENT ON MACRO TABLE summarize_viewpoints IS 'Chooses, period by period and within a word budget, tweets that stand for the viewpoints of an entity, or of each of a list, and repeat nothing shown before. Discovers the viewpoints first if need be. Fills summaries and returns its rows. A setting that is left out is as stored.';
