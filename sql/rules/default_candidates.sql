-- Which phrases are candidates. The counts are of groups of near-copies; see aspects/tally.py.
SELECT phrase_id
FROM phrases
WHERE is_requested OR (
    voices >= 3
    AND (
        -- A noun phrase in half its uses. Delayed counts for delay, if that is a noun at all.
        as_noun + as_participle >= groups / 2
        AND (as_noun >= greatest(2, groups / 20) OR $lang = 'zh')
        AND well_opened >= groups / 2
        -- Or a plain noun that is pooled with a commoner verb: donations, with donate.
        OR words = 1 AND as_plain_noun >= greatest(3, groups / 8)
    )
    -- Not the entity's own name, and not only words like time, news or 视频, unless as in Acme News.
    AND with_name < groups / 2
    AND name_words + if(is_product, 0, plain_words) + CAST(ends_in_number AS INTEGER) < words
    -- Such a word needs a noun before it: wait time, but not last night.
    AND (NOT ends_in_generic OR noun_opened >= groups / 2)
    AND letters >= 2
)
