SELECT bin, lang, sum(tweets)::BIGINT AS tweets FROM report_moments GROUP BY ALL ORDER BY ALL
