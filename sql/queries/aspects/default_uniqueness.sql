-- A table often holds one entity's tweets alone, and then eq. 1 is mere frequency. So the uses
-- elsewhere are the greater of two estimates, and both sides count groups rather than tweets.
SELECT *, main.uniqueness(diversity, diversity + expected) AS uniqueness
FROM (
    SELECT *, greatest(15 * by_chance, $all_groups * other_tweets / greatest($all_other_tweets, 1)) AS expected
    FROM phrases_with_chance
)
