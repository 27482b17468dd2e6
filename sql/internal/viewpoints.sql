-- A window, stretched over the days of an entity's stored chains, with a day to spare for any time
-- zone. SQL cannot fold a Chinese name's script, so all such names count as one here.
CREATE OR REPLACE MACRO hubbub_internal.over_chains(bounds, name) AS (
    SELECT {
        'start': CASE WHEN struct_extract(bounds, 'start') IS NOT NULL
            THEN least(struct_extract(bounds, 'start'), min(link.period_start) - INTERVAL 1 DAY) END,
        'end': greatest(struct_extract(bounds, 'end'), max(link.period_end) + INTERVAL 2 DAY)
    }
    FROM (SELECT entity AS owner, period_start, period_end FROM hubbub_internal.viewpoint_links) AS link
    WHERE link.owner = lower(trim(CAST(name AS VARCHAR)))
        OR strlen(link.owner) > length(link.owner) AND strlen(CAST(name AS VARCHAR)) > length(CAST(name AS VARCHAR))
);

-- `seen`, for a call that may read any day of the chain.
CREATE OR REPLACE MACRO hubbub_internal.seen_with_chains(name, period, grain, timezone) AS
hubbub_internal.seen_within(hubbub_internal.over_chains(
    hubbub_window(to_json({'period': period, 'grain': grain, 'timezone': timezone})), name
));
