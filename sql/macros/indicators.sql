-- A BIT string, since a 128-bit integer loses digits on its way to Parquet or pandas.
CREATE OR REPLACE MACRO simhash(text) AS CAST(hubbub_simhash(text) AS BIT);
COMMENT ON MACRO simhash IS 'A 128-bit fingerprint of the set of words in a text. Case, order, punctuation, links, mentions, retweet marks and the values of numbers do not change it.';

CREATE OR REPLACE MACRO simhash_distance(a, b) AS
CAST(bit_count(xor(CAST(a AS BIT), CAST(b AS BIT))) AS INTEGER);
COMMENT ON MACRO simhash_distance IS 'The number of bits in which two simhashes differ: 0 for copies, up to 28 for near-copies, and about 60 for unrelated texts.';

CREATE OR REPLACE MACRO diversity(texts) AS hubbub_diversity(texts, current_connection_id());
COMMENT ON MACRO diversity IS 'How many differently worded texts a list holds: the size of a greedy set of them whose simhashes lie over 12 bits apart. NULLs are ignored.';

-- Times as numbers. Only a TIMESTAMPTZ is read as one, so the session's time zone has no effect.
CREATE OR REPLACE MACRO hubbub_internal.as_numbers(times) AS
CASE
    WHEN typeof(times) LIKE 'TIMESTAMP%ZONE[%'
        THEN list_transform(TRY_CAST(times AS TIMESTAMPTZ[]), lambda moment: epoch_us(moment))
    WHEN regexp_matches(typeof(times), '^(DATE|TIMESTAMP\w*)\[')
        THEN list_transform(TRY_CAST(times AS TIMESTAMP[]), lambda moment: epoch_us(moment))
    WHEN regexp_matches(typeof(times), '^(\w*INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL.*)\[\d*\]$|^"NULL"')
        THEN TRY_CAST(times AS DOUBLE[])
    ELSE error(
        'times must be a list of numbers, dates or timestamps, such as list(created_at), not '
        || typeof(times) || '.'
    )
END;

CREATE OR REPLACE MACRO hubbub_internal.bursts(times, s, gamma) AS
hubbub_bursts(hubbub_internal.as_numbers(times), regexp_matches(typeof(times), '^(DATE|TIME)'), s, gamma);

-- The outer list binds the arguments to a name, since a lambda cannot hold a subquery.
CREATE OR REPLACE MACRO burst_levels(times, s := 2, gamma := 1) AS
list_transform(
    [{'moments': times, 'bursts': hubbub_internal.bursts(times, s, gamma)}],
    lambda hubbub_series: list_transform(
        hubbub_series['bursts'],
        lambda hubbub_burst: {
            'level': hubbub_burst['level'],
            'start': hubbub_series['moments'][hubbub_burst['first']],
            'end': hubbub_series['moments'][hubbub_burst['last']]
        }
    )
)[1];
COMMENT ON MACRO burst_levels IS 'Kleinberg''s bursts in a list of numbers, dates or timestamps, in any order: a list of (level, start, "end"). Level 1 is the whole span, and each level is s times as busy as the one below; a larger gamma asks for longer bursts.';

CREATE OR REPLACE MACRO burstiness(times, s := 2, gamma := 1) AS
CAST(list_sum(list_transform(hubbub_internal.bursts(times, s, gamma), lambda burst: burst['level']) || [0]) AS BIGINT);
COMMENT ON MACRO burstiness IS 'The sum of the levels in burst_levels(times): 1 for a steady stream, more for a bursty one, and 0 for fewer than two times.';
