CREATE OR REPLACE MACRO hubbub_internal.unless_error(outcome) AS
CASE WHEN struct_extract(outcome, 'error') IS NULL THEN outcome ELSE error(struct_extract(outcome, 'error')) END;

CREATE OR REPLACE MACRO hubbub_internal.bounds(period, timezone) AS
hubbub_internal.unless_error(hubbub_period(to_json({'period': period, 'timezone': timezone})));

CREATE OR REPLACE MACRO hubbub_internal.seen_within(bounds) AS (
    SELECT {
        'start': struct_extract(bounds, 'start'),
        'end': struct_extract(bounds, 'end'),
        'tweets': count(*),
        'checksum': hubbub_internal.checksum(t.hubbub_hash_all),
        'last_position': max(t.hubbub_position),
        'size': max(t.hubbub_size),
        'views': (SELECT list(md5(v.sql)) FROM duckdb_views() AS v WHERE NOT v.internal)
    }
    FROM (
        SELECT hubbub_hash_all, hubbub_position, hubbub_size
        FROM hubbub_internal.tweets_between(
            struct_extract(bounds, 'start'), struct_extract(bounds, 'end'), uncommitted := true
        )
    ) AS t
);

-- The tweets as the caller's own transaction sees them. A procedure has another transaction, and
-- compares the two rather than answer from stale input.
CREATE OR REPLACE MACRO hubbub_internal.seen(period, grain, timezone) AS
hubbub_internal.seen_within(hubbub_window(to_json({'period': period, 'grain': grain, 'timezone': timezone})));

-- Runs the Python procedure of this name. `given` is a struct of its arguments, and `shape` a NULL of its
-- rows' type.
CREATE OR REPLACE MACRO hubbub_internal.call(name, given, shape, seen := NULL) AS TABLE
SELECT unnest(
    cast_to_type(
        CASE WHEN (reply ->> 'error') IS NULL THEN reply -> 'rows' ELSE error(reply ->> 'error') END,
        [shape]
    ),
    max_depth := 2
)
FROM (
    SELECT CAST(hubbub_call(to_json({
        'procedure': name,
        'given': given,
        'seen': seen,
        'caller': {
            'catalog': current_database(),
            'connection': current_connection_id(),
            'transaction': txid_current(),
            'scheduler': CAST(getvariable('hubbub_scheduler') AS VARCHAR),
            'shows_progress': current_setting('enable_progress_bar_print')
        }
    })) AS JSON) AS reply
);
