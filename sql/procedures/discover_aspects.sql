CREATE OR REPLACE MACRO discover_aspects(
    entity, period, k := 20, grain := NULL, method := 'default', seed := 0, timezone := 'UTC', judge_all := false
) AS TABLE
FROM hubbub_internal.call(
    'discover_aspects',
    {
        'entity': entity, 'period': period, 'k': k, 'grain': grain,
        'method': method, 'seed': seed, 'timezone': timezone, 'judge_all': judge_all
    },
    (SELECT stored FROM main.aspects AS stored LIMIT 0),
    seen := hubbub_internal.seen(period, grain, timezone)
);
COMMENT ON MACRO TABLE discover_aspects IS 'Ranks the top k talking points about an entity, or each of a list of entities, in a period; with a grain, in each hour, day, week, month, quarter or year of it. Fills aspects, aspect_tweets, aspect_trends and aspect_models.';
