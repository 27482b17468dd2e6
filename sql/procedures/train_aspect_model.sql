CREATE OR REPLACE MACRO train_aspect_model(
    entity,
    period,
    method := 'default',
    labels := NULL,
    titles := NULL,
    search_url := NULL,
    seed := 0,
    timezone := 'UTC',
    searches := 200,
    search_rate := 1
) AS TABLE
FROM hubbub_internal.call(
    'train_aspect_model',
    {
        'entity': entity,
        'period': period,
        'method': method,
        'labels': labels,
        'titles': titles,
        'search_url': search_url,
        'seed': seed,
        'timezone': timezone,
        'searches': searches,
        'search_rate': search_rate,
        'labels_seen': (FROM query(hubbub_fingerprint_sql(current_database(), CAST(labels AS VARCHAR)))),
        'titles_seen': (FROM query(hubbub_fingerprint_sql(current_database(), CAST(titles AS VARCHAR))))
    },
    (SELECT stored FROM main.aspect_models AS stored LIMIT 0),
    seen := hubbub_internal.seen(period, NULL, timezone)
);
COMMENT ON MACRO TABLE train_aspect_model IS 'Fits an entity''s model on a period and stores it in aspect_models. From then on discover_aspects uses it, with that method, for any period. It can learn from a table of labels (phrase, is_aspect), a table of titles (title), or a SearXNG server at search_url, which is sent at most `searches` phrases, at search_rate requests a second.';
