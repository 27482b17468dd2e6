coalesce(
    -- Only a time that states its zone may pass through TIMESTAMPTZ, which assumes the machine's.
    CASE
        WHEN regexp_matches(t.created_at, '(?i):[0-9.]+ ?(Z|[+-][0-9:]+|UTC|GMT|\w+/[\w/+-]+)\s*$')
            THEN make_timestamp(epoch_us(TRY_CAST(regexp_replace(t.created_at, ' ([Z+-])', '\1') AS TIMESTAMPTZ)))
        -- The plain cast would ignore a last word, be it PM, or CST, which China and Chicago both use.
        WHEN NOT regexp_matches(t.created_at, '[0-9] *[A-Za-z][A-Za-z]') THEN TRY_CAST(t.created_at AS TIMESTAMP)
    END,
    -- Twitter's own format.
    make_timestamp(epoch_us(try_strptime(t.created_at, '%a %b %d %H:%M:%S %z %Y'))),
    CASE WHEN trim(t.created_at) <> '' THEN error(
        'created_at holds ''' || t.created_at || ''', which is not an ISO time. Give its format, '
        || 'as in CALL use_tweets(''tweets'', created_at := ''strptime(created_at, ''''%m/%d/%Y %H:%M'''')'') '
        || 'for 03/25/2013 14:30.'
    ) END
)
