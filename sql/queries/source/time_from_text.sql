coalesce(
    -- Only a time that states its offset may pass through TIMESTAMPTZ, which assumes the machine's.
    CASE
        WHEN regexp_matches(t.created_at, ':[0-9.]+ ?(Z|[+-][0-9:]+)$')
            THEN make_timestamp(epoch_us(TRY_CAST(t.created_at AS TIMESTAMPTZ)))
        ELSE TRY_CAST(t.created_at AS TIMESTAMP)
    END,
    CASE WHEN trim(t.created_at) <> '' THEN error(
        'created_at holds ''' || t.created_at || ''', which is not an ISO time. Say how to read it, as in '
        || 'CALL use_tweets(''tweets'', created_at := ''strptime(created_at, ''''%d/%m/%Y'''')'').'
    ) END
)
