SELECT
    lang,
    (SELECT count(*) FROM report_tweets AS t WHERE t.lang = v.lang) AS tweets,
    weighted_avg(positive, v.tweets) AS positive,
    weighted_avg(neutral, v.tweets) AS neutral,
    weighted_avg(negative, v.tweets) AS negative
FROM report_viewpoints AS v
GROUP BY lang
ORDER BY lang
