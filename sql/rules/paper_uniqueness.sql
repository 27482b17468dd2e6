-- Das and Kannan, eq. 1.
SELECT *, CAST(other_tweets AS DOUBLE) AS expected, main.uniqueness(tweets, tweets + other_tweets) AS uniqueness
FROM phrases_with_chance
