-- A table often holds one entity's tweets alone, and then eq. 1 is mere frequency. So the uses
-- elsewhere are the greater of two estimates, and both sides count groups rather than tweets.
SELECT *, main.uniqueness(diversity, diversity + expected) AS uniqueness
FROM (
    SELECT *, greatest(
        -- A phrase must be well above its rate in general text to be particular.
        15 * by_chance,
        -- Its rate in the other tweets, shrunk: a handful of those are strays, not a background.
        $all_groups * (other_tweets / ($all_other_tweets + 1000))
    ) AS expected
    FROM phrases_with_chance
)
