-- Each mention's commonest article, from its own language's Wikipedia if that knows the name.
-- Of overlapping mentions the longer wins. Names come first, then the surest links.
CREATE OR REPLACE MACRO hubbub_internal.link_mentions(mentions) AS (
    WITH linked AS (
        SELECT m.start, m.stop, m.is_name, a.lang, a.anchor, a.title, a.links, a.commonness
        FROM (SELECT unnest(mentions, max_depth := 2)) AS m
        JOIN main.wikipedia_anchors AS a ON a.key = m.key
        -- An everyday word is not the song or film of that name, which links write with a capital.
        WHERE NOT m.is_ordinary OR a.anchor = lower(a.anchor)
        QUALIFY row_number() OVER (
            PARTITION BY m.start, m.stop ORDER BY a.lang = m.lang DESC, a.links DESC, a.title
        ) = 1
    ),

    apart AS (
        FROM linked AS l
        WHERE NOT EXISTS (
            FROM linked AS o
            WHERE o.start < l.stop AND l.start < o.stop
                AND (o.stop - o.start, -o.start) > (l.stop - l.start, -l.start)
        )
    )

    SELECT coalesce(
        list(
            {'anchor': anchor, 'title': title, 'lang': lang, 'commonness': commonness}
            ORDER BY is_name DESC, commonness DESC, links DESC, start
        ),
        []
    )
    FROM apart
);

-- Linking without Wikipedia would find nothing, and not say why.
CREATE OR REPLACE MACRO hubbub_internal.given_wikipedia(value) AS
CASE
    WHEN EXISTS (FROM main.wikipedia_anchors) THEN value
    ELSE error('No Wikipedia has been imported. CALL import_wikipedia(''folder of dumps'') first.')
END;
